import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { referenceOf } from '../../src/catalog/catalog.js';
import { showMode } from '../../src/emit/modes.js';
import { plan } from './planning.js';

const FOLDER = 'fixtures/emit/applied';

function described({ kind, owner, group, mode, content, target }) {
  // The machine that recorded the trees had no group named crontab.
  const common = { owner: `${owner}:${group === 'crontab' ? 'root' : group}` };
  if (kind === 'link') return { ...common, target };
  if (kind === 'directory') return { ...common, mode: showMode(mode), directory: true };
  return {
    ...common,
    mode: showMode(mode),
    ...(isUtf8(content) ? { text: String(content) } : { base64: content.toString('base64') }),
  };
}

test.each(readdirSync(FOLDER).filter((name) => name.endsWith('.pp')))('%s gives the tree of puppet apply', (name) => {
  const { failed, tree } = JSON.parse(readFileSync(`${FOLDER}/${name.replace('.pp', '.json')}`, 'utf8'));
  const { entries, skipped } = plan(readFileSync(`${FOLDER}/${name}`, 'utf8'));
  const ours = [...entries.values()]
    .filter(({ path, kind }) =>
      kind === 'directory' ? path.startsWith('/srv/') : path !== '/etc/tmpfiles.d/pupc.conf',
    )
    .map((entry) => [entry.path, described(entry)]);
  expect(Object.fromEntries(ours)).toEqual(tree);
  const failing = skipped.filter(({ kind, resource }) => kind === 'fails' && resource.type !== 'Concat_fragment');
  expect(failing.map(({ resource }) => referenceOf(resource)).sort()).toEqual(failed);
});
