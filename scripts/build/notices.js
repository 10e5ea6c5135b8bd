import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const read = (path) => readFileSync(path, 'utf8').trim();
const kept = (name) => read(new URL(`licences/${name}.txt`, import.meta.url));

/** Texts that a package leaves out of its top folder. */
const FURTHER_TEXTS = {
  '@ruby/prism': () => [
    kept('prism'),
    `Its WebAssembly holds parts of wasi-libc (https://github.com/WebAssembly/wasi-libc):\n\n${kept('wasi-libc')}`,
  ],
  undici: (folder) => [`Its fetch:\n\n${read(`${folder}/lib/web/fetch/LICENSE`)}`, `Its llhttp:\n\n${kept('llhttp')}`],
};

const FACTERDB = `## FacterDB (Apache-2.0)

The built-in facts hold values from FacterDB (https://github.com/voxpupuli/facterdb), by Vox Pupuli and its contributors.
They are abridged. The text of the licence is pupc's own LICENSE file.
`;

/** Their CommonJS builds hold their dependencies, so the bundler never sees those. */
const PREBUNDLED = ['oniguruma-to-es'];

function manifestOf(folder) {
  return JSON.parse(read(`${folder}/package.json`));
}

function withDependencies(root, folder) {
  const inner = Object.keys(manifestOf(folder).dependencies ?? {}).map((name) =>
    [`${folder}/node_modules/${name}`, `${root}/node_modules/${name}`].find(existsSync),
  );
  return [folder, ...inner.flatMap((dependency) => withDependencies(root, dependency))];
}

function noticeOf(folder) {
  const { name, version, license } = manifestOf(folder);
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice|copying)/i.test(file));
  const texts = [...files.map((file) => read(`${folder}/${file}`)), ...(FURTHER_TEXTS[name]?.(folder) ?? [])];
  // A package that ships no licence file may have the text in its README.
  const readme = readdirSync(folder).find((file) => /^readme/i.test(file));
  const text = texts.join('\n\n') || /^Copyright [\s\S]*?THE SOFTWARE\.\s*$/m.exec(read(`${folder}/${readme}`))?.[0];
  if (!text) throw new Error(`${name} ships no licence text: add it to FURTHER_TEXTS`);
  return `## ${name} ${version} (${license})\n\n~~~\n${text.trim()}\n~~~\n`;
}

/** The licence of each package that has a file among the bundle's inputs. */
export function packageNotices(root, inputs) {
  const seen = new Set(inputs.flatMap((input) => /^[^:]*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const folders = [...seen]
    .map((folder) => resolve(root, folder))
    .flatMap((folder) => (PREBUNDLED.includes(manifestOf(folder).name) ? withDependencies(root, folder) : folder));
  return [...new Set(folders.map(noticeOf))].sort().join('\n');
}

export function noticesFor(root, inputs) {
  return `# Notices\n\npupc's bundle holds these packages.\n\n${FACTERDB}\n${packageNotices(root, inputs)}`;
}
