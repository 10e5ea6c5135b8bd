import { writeFileSync } from 'node:fs';
import { functionReference } from './reference.js';

writeFileSync('docs/functions.md', functionReference());
