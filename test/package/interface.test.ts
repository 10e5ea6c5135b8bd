// What users' scripts rely on. After a change that is meant, run this with --update and review fixtures/interface.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.js';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));

function linesOf(command, above = '') {
  const name = `${above}${command.name()}`;
  const words = command.registeredArguments.map(
    (argument) =>
      ` ${argument.required ? '<' : '['}${argument.name()}${argument.variadic ? '...' : ''}${argument.required ? '>' : ']'}`,
  );
  const flags = command.options.map(
    ({ flags, argChoices }) => `  ${flags}${argChoices ? ` ${argChoices.join('|')}` : ''}`,
  );
  return [name + words.join(''), ...flags.sort(), ...command.commands.flatMap((inner) => linesOf(inner, `${name} `))];
}

/** The names that a declaration file exports, types among them. */
function declaredNames(path) {
  const text = readFileSync(path, 'utf8');
  const listed = [...text.matchAll(/^export (?:type )?\{([^}]+)\}/gm)].flatMap(([, list]) =>
    list.match(/\w+(?=\s*(,|$))/g),
  );
  const declared = [...text.matchAll(/^export (?:declare )?(?:function|class|const|interface|type) (\w+)/gm)];
  return [...listed, ...declared.map(([, name]) => name)].sort();
}

test('the commands and their flags are as pinned', async () => {
  await expect(`${linesOf(createProgram()).join('\n')}\n`).toMatchFileSnapshot('../../fixtures/interface/commands.txt');
});

test('the entry points and their exports are as pinned', async () => {
  const lines = Object.entries(exports).flatMap(([entry, { types, default: code }]) => {
    if (!types) return [entry];
    const values = Object.keys(createRequire(import.meta.url)(`../../${code}`));
    const declared = declaredNames(types);
    expect(declared).toEqual(expect.arrayContaining(values));
    return [entry, ...declared.map((name) => `  ${values.includes(name) ? '' : 'type '}${name}`)];
  });
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('../../fixtures/interface/exports.txt');
});

test('the notices hold a licence text for each package, and for those inside others', () => {
  const sections = readFileSync('dist/NOTICES.md', 'utf8')
    .split(/^## (?=\S+ \d)/m)
    .slice(1);
  const names = sections.map((section) => section.split(' ')[0]);
  expect(names).toEqual(expect.arrayContaining(['@ruby/prism', 'chevrotain', 'oniguruma-parser', 'regex-utilities']));
  expect(sections.filter((section) => !/permission|redistribution/i.test(section))).toEqual([]);
});
