import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildReport, mergeReports } from '../../src/diff/grouping.js';
import { renderReport } from '../../src/diff/reports/formats.js';
import { parseReport } from '../../src/diff/reports/json.js';
import { scratch } from '../cli/run.js';

const HEADING = { from: 'a', to: 'b', warnings: [] };
const HOSTILE = '</script><img src=x onerror=alert(1)>\n```\n# title \x1b[2J';

const change = (title, diff = '@@ -1,1 +1,1 @@\n-a\n+b\n', type = 'File') => ({
  action: 'changed',
  type,
  title,
  attributes: [{ path: ['content'], diff }],
  restarts: [],
});
const node = (name, changes) => ({ name, status: 'changed', changedFiles: [], changes, unproved: [] });
const hostile = buildReport(HEADING, [
  node('web1', [
    change(HOSTILE, `@@ -0,0 +1,3 @@\n+${HOSTILE.replaceAll('\n', '\n+')}\n`),
    change('x', undefined, 'Exec'),
  ]),
  node('db1', [change('/db')]),
]);

test('titles and content stay text', () => {
  const [text, markdown, html] = ['text', 'markdown', 'html'].map((format) => renderReport(format, hostile, []));
  expect(text + markdown + html).not.toContain('\x1b');
  expect(markdown.replace(/^(`{3,})diff\n.*?\n\1\n/gms, '')).not.toMatch(/img|title/);
  expect(html).not.toContain('<img');
  expect(html.match(/<\/script>/g)).toHaveLength(1);
});

test('Markdown stays under the limit of a comment, and says what it left out', () => {
  const long = `@@ -0,0 +1,500 @@\n${'+ünïcödé line\n'.repeat(500)}`;
  const markdownOf = (count) =>
    renderReport(
      'markdown',
      buildReport(HEADING, [
        node(
          'n',
          Array.from({ length: count }, (_, at) => change(`/f${at}`, long)),
        ),
      ]),
      [],
    );
  expect(markdownOf(20)).toMatch(/Left out to fit a comment: \d+ lines\./);
  expect(markdownOf(3000)).toMatch(/Left out to fit a comment: \d+ lines, \d+ changes\./);
  expect(Buffer.byteLength(markdownOf(3000))).toBeLessThan(65_536);
});

test('shards merge into the report of one run, and only all of them do', () => {
  const nodes = ['a1.x', 'a2.x', 'b1.x', 'b2.x', 'b3.x'].map((name) =>
    node(name, [change(`/${name}`), change(`/${name[0]}`)]),
  );
  const shards = [[0, 3], [1], [2, 4]].map((picked, at) => {
    const report = buildReport(
      { ...HEADING, shard: { index: at + 1, count: 3 } },
      picked.map((index) => nodes[index]),
    );
    return parseReport('shard.json', Buffer.from(JSON.stringify(report)));
  });
  expect(mergeReports(shards)).toEqual(buildReport(HEADING, nodes));
  expect(() => mergeReports(shards.slice(1))).toThrow('shard 1/3 is missing');
  expect(() => mergeReports([...shards, shards[0]])).toThrow('a1.x is in two');
  expect(() => parseReport('x', Buffer.from('{"version":1}'))).toThrow('x is not a report');
});

const hasChromium = spawnSync('chromium', ['--version']).status === 0;

test.skipIf(!hasChromium)('the page searches and regroups in Chromium', { timeout: 120_000 }, () => {
  const folder = scratch();
  writeFileSync(`${folder}/report.html`, renderReport('html', hostile, []));
  // The page allows no script but its own, so a frame around it does the typing.
  writeFileSync(
    `${folder}/user.html`,
    `<iframe src="report.html"></iframe><script>onload = () => {
      const page = frames[0].document;
      const seen = [];
      for (const [id, value, event] of [['search', '', 'input'], ['search', 'db1', 'input'], ['search', '', 'input'], ['grouping', 'type', 'change']]) {
        Object.assign(page.getElementById(id), { value }).dispatchEvent(new Event(event));
        const headings = [...page.querySelectorAll('section:not([hidden]) h2')].map((heading) => heading.textContent);
        seen.push(page.getElementById('count').value + ': ' + headings);
      }
      document.title = seen.join('; ') + '; images: ' + page.images.length;
    }</script>`,
  );
  const flags =
    'headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync allow-file-access-from-files dump-dom'.split(
      ' ',
    );
  if (process.getuid?.() === 0) flags.push('no-sandbox');
  const args = [...flags.map((flag) => `--${flag}`), `--user-data-dir=${folder}/profile`, `file://${folder}/user.html`];
  expect(/<title>(.*?)<\/title>/.exec(spawnSync('chromium', args, { encoding: 'utf8' }).stdout)?.[1]).toBe(
    '3 of 3 shown: This node,This node; 1 of 3 shown: This node; 3 of 3 shown: This node,This node; 3 of 3 shown: Exec,File; images: 0',
  );
});
