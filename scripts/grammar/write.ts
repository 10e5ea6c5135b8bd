import { writeFileSync } from 'node:fs';
import { grammarFiles } from './files.js';

for (const [name, text] of grammarFiles()) writeFileSync(`grammar/${name}`, text);
