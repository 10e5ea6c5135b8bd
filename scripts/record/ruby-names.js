// Compares pupc's Ruby with the Ruby 3.1 on the PATH, and writes what pupc lacks to real-ruby-names.ts.
// Run it after adding a native class or library. With --list it prints the names too.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));
const TARGET = 'src/ruby/runtime/real-ruby-names.ts';

// Prints the libraries that were loaded, then each module's methods, singleton methods and constants.
const DESCRIBE = `
feature, *paths = ARGV
require feature unless feature.empty?
puts $LOADED_FEATURES.map { |file| $LOAD_PATH.map { |folder| file.delete_prefix("#{folder}/") }.min_by(&:size).sub(/\\.\\w+\\z/, '') }.join(' ')
paths.each do |path|
  mod = path.split('::').inject(Object) { |outer, name| outer.const_defined?(name, false) && !outer.autoload?(name) ? outer.const_get(name) : break }
  next unless Module === mod
  meta = mod.singleton_class
  statics = (meta.instance_methods + meta.private_instance_methods).reject { |name| Class.ancestors.include?(meta.instance_method(name).owner) }
  puts [path, *[mod.instance_methods + mod.private_instance_methods, statics, mod.constants].map { |names| names.sort.join(' ') }].join("\\t")
end`;

const LIST_FEATURES = `
bundled = Dir[File.join(Gem.default_specifications_dir, '../../gems/*/lib')]
puts (RbConfig::CONFIG.values_at('rubylibdir', 'rubyarchdir') + bundled).flat_map { |folder| Dir.glob('**/*.{rb,so}', base: folder) }`;

const ruby = (...args) =>
  execFileSync('ruby', ['--disable=did_you_mean,error_highlight', '-W0', '-e', ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  })
    .replace(/\n$/, '')
    .split('\n');

async function loadInterpreter() {
  const { outputFiles } = await build({
    stdin: {
      contents: ['ruby/index', 'ruby/runtime/constants', 'base/sealed-host']
        .map((name) => `export * from './src/${name}.ts';`)
        .join(''),
      resolveDir: root,
    },
    bundle: true,
    write: false,
    platform: 'node',
    mainFields: ['module', 'main'],
    loader: { '.wasm': 'base64' },
  });
  const module = { exports: {} };
  compileFunction(outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
  return module.exports;
}

const { createImage, ownConstantNames, requireFeature, sealedHost, VM } = await loadInterpreter();
const image = createImage();
const features = ['', ...image.libraries.keys()];

function vmWith(names) {
  const vm = new VM(sealedHost(), image);
  for (const name of names) if (name) requireFeature(vm, name);
  return vm;
}

const realFeatures = ruby(LIST_FEATURES).map((file) => file.replace(/\.\w+$/, ''));
const allPaths = vmWith(features).builtins.paths();
const loads = {};
const lacking = {};
for (const feature of features) {
  // A gem has no original here to compare with.
  if (feature && !realFeatures.includes(feature)) continue;
  const [loaded, ...rows] = ruby(DESCRIBE, feature, ...allPaths);
  const present = loaded.split(' ').filter((name) => features.includes(name) && name !== feature);
  loads[feature] = [...new Set(present)].filter((name) => !loads['']?.includes(name));
  const vm = vmWith(feature ? [feature, ...loads[feature]] : []);
  lacking[feature] = {};
  for (const [path, ...lists] of rows.map((row) => row.split('\t'))) {
    const module = vm.builtins.find(path);
    if (!module) continue;
    const constants = new Set(module.ancestors().flatMap(ownConstantNames));
    const tests = [
      (name) => module.findMethod(name),
      (name) => vm.singletonClass(module).findMethod(name),
      (name) => constants.has(name),
    ];
    const names = lists.map((list, i) => list.split(' ').filter((name) => name && !tests[i](name)));
    lacking[feature][path] = { names, ancestors: module.ancestors().map(({ name }) => name) };
  }
}

/** Leaves out what an ancestor, the core or a library that it loads already accounts for. */
function ownNames(feature, path, kind) {
  const { names, ancestors } = lacking[feature][path];
  const below = feature
    ? ['', ...loads[feature].filter((other) => loads[other] && !loads[other].includes(feature))]
    : [];
  const others = [
    ...ancestors
      .filter((other) => other !== path && (kind !== 1 || other !== 'Kernel'))
      .map((other) => lacking[feature][other]),
    ...below.map((other) => lacking[other][path]),
  ];
  return names[kind].filter((name) => !others.some((other) => other?.names[kind].includes(name))).join(' ');
}

const table = Object.fromEntries(
  Object.entries(lacking).map(([feature, modules]) => {
    const rows = Object.keys(modules).map((path) => [path, [0, 1, 2].map((kind) => ownNames(feature, path, kind))]);
    return [feature, Object.fromEntries(rows.filter(([, names]) => names.some(Boolean)))];
  }),
);
// Folders with no library of their own are shared with gems, as net/ is.
const folded = realFeatures.map((name) =>
  realFeatures.includes(name.split('/')[0]) ? name.replace(/\/.*/, '/') : name.replace(/^(\w+\/\w+\/).*/, '$1'),
);
const companions = Object.entries(loads).flatMap(([feature, names]) =>
  feature && names.length > 0 ? [[feature, names.join(' ')]] : [],
);
writeFileSync(
  `${root}${TARGET}`,
  `// Written by scripts/record/ruby-names.js from Ruby 3.1.

export const FEATURES = ${JSON.stringify(
    [...new Set(folded)]
      .filter((name) => !name.startsWith('enc/'))
      .sort()
      .join(' '),
  )};

export const LOADS: Readonly<Record<string, string>> = ${JSON.stringify(Object.fromEntries(companions))};

/** By library ('' is the core) and module: the methods, singleton methods and constants that pupc lacks. */
export const LACKING: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>> = ${JSON.stringify(table)};
`,
);
execFileSync('npx', ['biome', 'format', '--write', TARGET], { cwd: root });

if (process.argv.includes('--list')) {
  for (const [feature, modules] of Object.entries(table)) {
    for (const [path, lists] of Object.entries(modules)) {
      const names = lists.flatMap((list, i) =>
        list
          .split(' ')
          .filter(Boolean)
          .map((name) => ['#', '.', '::'][i] + name),
      );
      console.log(`${feature || 'core'}: ${path} ${names.join(' ')}`);
    }
  }
}
