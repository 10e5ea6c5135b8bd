// Makes chosen imports load when first used. The core is synchronous, so it cannot use `import()` for that.
import { readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';

// Each group loads when code outside it first touches it.
const LATE_GROUPS = [
  /^src\/(ruby|plugins|testing|analysis|check)\//,
  /^src\/functions\/stdlib\//,
  /^src\/(inventory|compiler\/fleet)\//,
  /^src\/formats\//,
  /^src\/compiler\/validate\//,
  /^src\/(emit|diff|install)\//,
  /^src\/system\/(pool|cache|git)/,
];
const LATE_PACKAGES = /^(node:(?!path$|buffer$|fs$).*|oniguruma-to-es|picomatch|ip-address|diff|picocolors)$/;
// pupc never lets seedrandom seed itself, and has no subcommands that are programs of their own.
const UNUSED_MODULES = [
  ['seedrandom', /^crypto$/],
  ['commander', /^node:child_process$/],
];

function isLate(root, importer, specifier) {
  if (!specifier.startsWith('.')) return LATE_PACKAGES.test(specifier);
  const [from, to] = [importer, resolve(dirname(importer), specifier)].map((path) =>
    relative(root, path).replaceAll('\\', '/'),
  );
  // A command line loads only what its own command uses.
  if (from.startsWith('src/cli/') && !/^src\/(cli|base)\//.test(to)) return true;
  return LATE_GROUPS.some((group) => group.test(to) && !group.test(from));
}

/** The values that a clause in braces takes. */
export function importedNames(clause) {
  return Array.from(clause.matchAll(/[{,]\s*(?!type )(\w+)/g), ([, name]) => name);
}

/** A CommonJS module with a getter for each name that the importer takes. Undefined for any other form of import. */
function standInFor(importer, specifier) {
  const statements = [
    ...readFileSync(importer, 'utf8').matchAll(/^(import|export) (?!type )([^;]*?) from '([^']+)';/gm),
  ];
  const clauses = statements.filter((statement) => statement[3] === specifier);
  if (clauses.length !== 1 || clauses[0][1] === 'export') return undefined;
  const [, , clause] = clauses[0];
  const load = `let loaded; const load = () => (loaded ??= require(${JSON.stringify(specifier)}));`;
  if (/^\w+$/.test(clause)) {
    return `${load} module.exports = new Proxy(() => {}, { get: (_, name) => load()[name], apply: (_, __, args) => load()(...args) });`;
  }
  if (!clause.startsWith('{')) return undefined;
  const getters = importedNames(clause).map((name) => `get ${name}() { return load().${name}; }`);
  return `${load} module.exports = { ${getters.join(', ')} };`;
}

export function lateImports(root) {
  const source = resolve(root, 'src');
  return {
    name: 'late-imports',
    setup(build) {
      for (const [user, filter] of UNUSED_MODULES) {
        const nothing = { path: 'nothing', namespace: 'late', pluginData: { contents: '' } };
        build.onResolve({ filter }, ({ importer }) => (importer.includes(user) ? nothing : undefined));
      }
      build.onResolve({ filter: /./, namespace: 'file' }, ({ importer, kind, path }) => {
        if (kind !== 'import-statement' || !importer.startsWith(source) || !isLate(root, importer, path))
          return undefined;
        const contents = standInFor(importer, path);
        if (contents === undefined) return undefined;
        const pluginData = { contents, resolveDir: dirname(importer) };
        return { path: `${path} for ${relative(root, importer)}`, namespace: 'late', pluginData };
      });
      build.onLoad({ filter: /./, namespace: 'late' }, ({ pluginData }) => pluginData);
    },
  };
}
