// Splits the command in two, so that a plain compile reads neither the code nor the code cache of Ruby and the other commands.
// Each module is in one part. bin/pupc.js gives both the same `loader`, on which each leaves a table for the other.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { importedNames } from './late-imports.js';

const EXTRAS = /^src\/(ruby|plugins|testing|analysis|check|emit|diff|install|system\/(modules|puppetdb|tree|git))\b/;
const CLAUSE = /^(?:import|export) (?!type )(\{[^}]*\}) from '(\.[^']+)';/gm;
const SPECIFIER = /(?:^(?:import|export) (?!type )[^;]*? from |\bimport\()'(\.[^']+)'/gm;
const quoted = JSON.stringify;

/** What a source file imports, by its path from the root. */
function targetOf(root, folder, specifier) {
  return relative(root, resolve(folder, specifier)).replaceAll('\\', '/');
}

/** The modules among the extras that the main part loads, and the names that the extras take from each of its own. */
function crossings(root) {
  const [inward, outward] = [new Set(), new Map()];
  for (const name of readdirSync(`${root}/src`, { recursive: true }).sort()) {
    if (!name.endsWith('.ts')) continue;
    const path = resolve(root, 'src', name);
    const text = readFileSync(path, 'utf8');
    const isExtra = EXTRAS.test(targetOf(root, root, path));
    for (const match of text.matchAll(isExtra ? CLAUSE : SPECIFIER)) {
      const target = targetOf(root, dirname(path), match.at(-1));
      if (EXTRAS.test(target) === isExtra) continue;
      if (isExtra) outward.set(target, new Set([...(outward.get(target) ?? []), ...importedNames(match[1])]));
      else inward.add(target);
    }
  }
  return { inward, outward };
}

/** `contentsOf` gives the text of the module that stands for a target, or undefined where it is in this part. */
function linking(root, contentsOf) {
  return {
    name: 'parts',
    setup(build) {
      build.onResolve({ filter: /^(\.|shared:)/ }, ({ path, resolveDir, namespace }) => {
        const target = path[0] === '.' ? targetOf(root, resolveDir, path) : path;
        const contents = namespace === 'link' && path[0] === '.' ? undefined : contentsOf(target);
        return contents && { path: target, namespace: 'link', pluginData: { contents, resolveDir: root } };
      });
      build.onLoad({ filter: /./, namespace: 'link' }, ({ pluginData }) => pluginData);
    },
  };
}

/** The entry and the plugin of each part. */
export function splitCommand(root) {
  const { inward, outward } = crossings(root);
  const table = (targets, load) => `{ ${[...targets].map((one) => `${quoted(one)}: () => ${load(one)}`).join(', ')} }`;
  const namesOf = (target) => `{ ${[...outward.get(target)].join(', ')} }`;
  const shared = table(outward.keys(), (target) => `require(${quoted(`shared:${target}`)}).default`);
  return {
    main: {
      entry: `loader.shared = ${shared}; require('./src/cli/main.js');`,
      plugin: linking(root, (target) => {
        if (inward.has(target)) return `module.exports = loader.part('extras')[${quoted(target)}]();`;
        const [, own] = target.split('shared:');
        return own && `import ${namesOf(own)} from ${quoted(`./${own}`)}; export default ${namesOf(own)};`;
      }),
    },
    extras: {
      entry: `module.exports = ${table(inward, (target) => `require(${quoted(`./${target}`)})`)};`,
      // Constants, since to read a name through a getter would cost two calls.
      plugin: linking(root, (target) =>
        target.startsWith('src/') && !EXTRAS.test(target)
          ? `export const ${namesOf(target)} = loader.shared[${quoted(target)}]();`
          : undefined,
      ),
    },
  };
}
