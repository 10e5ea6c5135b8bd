import type { Builtin } from '../../src/calls/declare.js';
import { BUILTINS } from '../../src/functions/index.js';
import { stdlibTopics } from '../../src/functions/stdlib/index.js';

const INTRODUCTION = `# Functions

The functions that pupc has built in. This page is generated from their declarations by \`npm run docs:functions\`.

| In a signature | Means |
|---|---|
| \`$name?\` | An optional argument |
| \`*$name\` | Any number of arguments |
| \`+$name\` | One or more arguments |
| \`&$block\` | A lambda |
| \`...\` | A function of Puppet's 3.x API, which checks its own arguments and gets undef as an empty string |
`;

const STDLIB_INTRODUCTION = `## stdlib

These answer when no module named \`stdlib\` is on the module path. Where there is one, its own code runs.
`;

function signaturesOf({ name, overloads, legacyArity }: Builtin): string[] {
  if (legacyArity !== undefined) return [`${name}(...)`];
  return overloads.filter(({ refuses }) => !refuses).map(({ signature }) => `${name}(${signature})`);
}

function entry(builtin: Builtin): string {
  const aliases = Object.entries(builtin.localTypes ?? {}).map(([name, type]) => `type ${name} = ${type}`);
  const lines = [...aliases, ...signaturesOf(builtin)];
  return `**\`${builtin.name}\`**: ${builtin.summary}\n\n${lines.map((line) => `    ${line}\n`).join('')}`;
}

function sections(topics: typeof BUILTINS): string[] {
  return topics.flatMap(([topic, functions]) => [
    `### ${topic}\n`,
    ...functions.toSorted((a, b) => (a.name < b.name ? -1 : 1)).map(entry),
  ]);
}

export function functionReference(): string {
  const parts = [INTRODUCTION, '## Puppet\n', ...sections(BUILTINS), STDLIB_INTRODUCTION, ...sections(stdlibTopics())];
  return parts.join('\n');
}
