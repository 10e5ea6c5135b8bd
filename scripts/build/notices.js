import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

function noticeOf(folder) {
  const { name, version, license, author, homepage } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice|copying)/i.test(file));
  const credit = [author?.name ?? author, homepage].filter(Boolean).join(', ');
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  // A package that ships no licence file may have the text in its README.
  const readme = readdirSync(folder).find((file) => /^readme/i.test(file));
  const inReadme =
    readme && /^Copyright [\s\S]*?THE SOFTWARE\.\s*$/m.exec(readFileSync(`${folder}/${readme}`, 'utf8'))?.[0];
  return `## ${name} ${version} (${license})\n\n${texts.join('\n\n') || inReadme || `By ${credit}.`}\n`;
}

/** The licence of each package that has a file among the bundle's inputs. */
export function noticesFor(root, inputs) {
  const folders = new Set(inputs.flatMap((input) => /^[^:]*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = [...folders].map((folder) => noticeOf(resolve(root, folder))).sort();
  return `# Notices\n\npupc's bundle holds these packages.\n\n${notices.join('\n')}`;
}
