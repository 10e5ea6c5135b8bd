import { writeFileSync } from 'node:fs';
import { grammarFiles } from './files.js';

for (const [path, text] of grammarFiles()) writeFileSync(path, text);
