// Fills in each case's `expect` from a command that answers batch requests with real Puppet.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { parseDocument } from 'yaml';
import { filesOf, requestOf, summarize } from '../../test/cases/case.js';

const [file, command, ...args] = process.argv.slice(2);
const document = parseDocument(readFileSync(file, 'utf8'));
const cases = document.toJS();
const scratch = realpathSync(mkdtempSync(`${tmpdir()}/pupc-cases-`));
const folderOf = (index) => `${scratch}/${index}.case`;

const requests = cases.map((one, index) => {
  mkdirSync(folderOf(index));
  for (const [path, text] of filesOf(one, folderOf(index))) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return `${requestOf(one, folderOf(index))}\n`;
});
const replies = execFileSync(command, args, { input: requests.join(''), encoding: 'utf8', maxBuffer: 2 ** 28 });
for (const [index, reply] of replies.trimEnd().split('\n').entries()) {
  document.setIn([index, 'expect'], document.createNode(summarize(reply, cases[index], folderOf(index))));
}
writeFileSync(file, document.toString({ lineWidth: 0 }));
rmSync(scratch, { recursive: true });
