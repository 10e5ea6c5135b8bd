import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Source } from '../../src/base/source.js';
import { Project } from '../../src/compiler/project.js';
import { generateJson, parseJson } from '../../src/formats/index.js';
import { realMachine } from '../../src/system/machine.js';
import { Hash } from '../../src/values/value.js';

const FOLDER = resolve('fixtures/inventory');
const ANSWERS = readFileSync(`${FOLDER}/answers.jsonl`, 'utf8')
  .trim()
  .split('\n')
  .map((line) => Object.fromEntries(parseJson(new Source('', line))));

const machine = { ...realMachine(), now: () => Date.UTC(2024, 0, 1) };
const project = new Project({ directory: `${FOLDER}/environment`, inventory: `${FOLDER}/facts` }, machine);

function compile(node, code?) {
  return project.compile(project.requestFor({ node, code }));
}

/** PuppetDB gives rows in no set order, unless the query asks for one. The order of keys and tags does count. */
function comparable(value, ordered) {
  const masked = (text) =>
    text.replaceAll(FOLDER, '').replace(/"(\w*timestamp|hash|resource|catalog_uuid|version)":"[^"]*"/g, '"$1":"*"');
  const settle = (part) => {
    if (!(part instanceof Hash)) return part;
    const rows =
      part.has('href') &&
      part
        .get('data')

        .map((row) => masked(generateJson(row)));
    return new Hash([...part].map(([key, entry]) => [key, rows && key === 'data' ? rows.sort() : settle(entry)]));
  };
  const rows = [value]
    .flat()

    .map((row) => masked(generateJson(settle(row))));
  return ordered ? rows : rows.sort();
}

test.each(ANSWERS)('$call', ({ call, value, fails }) => {
  const { error, catalog } = compile('ash.example.org', `notify { 'result': message => { 'v' => ${call} } }`);
  if (fails) return expect(error?.kind).toMatch(/^(query|evaluation)$/);
  expect(error).toBeUndefined();
  const found = catalog.resources.at(-1).parameters.get('message').get('v');
  const ordered = /order.by/.test(call);
  expect(comparable(found, ordered)).toEqual(comparable(value, ordered));
});
