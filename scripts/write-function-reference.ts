import { writeFileSync } from 'node:fs';
import { functionReference } from './function-reference.js';

writeFileSync('docs/functions.md', functionReference());
