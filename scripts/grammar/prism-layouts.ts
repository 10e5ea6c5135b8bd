// Prism ships its binary format only as the code that reads it, so the table of its nodes is taken from that code.
import { readFileSync } from 'node:fs';

const LETTERS: readonly (readonly [reads: string, letter: string])[] = [
  ['stack.pop(', 'n'],
  ['stack.splice(', 'N'],
  ['readRequiredConstant(', 'c'],
  ['readOptionalConstant(', 'c'],
  ['Array.from(', 'C'],
  ['buffer.readLocation(', 'l'],
  ['buffer.readOptionalLocation(', 'o'],
  ['buffer.readStringField(', 's'],
  ['readInteger(', 'i'],
  ['buffer.readVarInt(', 'v'],
  ['buffer.readByte(', 'b'],
  ['buffer.readDouble(', 'd'],
];

export function prismLayoutsModule(): string {
  const code = readFileSync('node_modules/@ruby/prism/src/deserialize.js', 'utf8');
  const cases = code.matchAll(/case (\d+): \{(.*?)new nodes\.(\w+)\(nodeID, location, flags(.*?)\)/gs);
  const rows = Array.from(cases, ([, type, body, name, list], index) => {
    if (Number(type) !== index + 1) throw new Error(`${name} is out of order`);
    const letters = list
      .split(', ')
      .slice(1)
      .map((field) => {
        const letter = LETTERS.find(([reads]) => body.includes(`const ${field} = ${reads}`))?.[1];
        if (!letter) throw new Error(`${name} has a new kind of field: ${field}`);
        return letter;
      });
    return `  [N.${name}, '${letters.join('')}'],\n`;
  });
  return `// Generated from @ruby/prism by \`npm run grammar\`.
import * as N from '@ruby/prism/src/nodes.js';

/** Each kind of node in the order of prism's numbers, with a letter for each of its fields. */
export const LAYOUTS: readonly (readonly [new (...fields: never[]) => N.Node, string])[] = [
${rows.join('')}];
`;
}
