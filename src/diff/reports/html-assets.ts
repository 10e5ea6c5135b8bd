export const STYLE = `
:root { color-scheme: light dark; --text: #1f2328; --faint: #59636e; --page: #fff; --panel: #f6f8fa; --rule: #d1d9e0;
  --red: #b3202b; --green: #1a7f37; --amber: #8a5c00; --old: #ffebe9; --new: #dafbe1; --old-mark: #ffc1bc; --new-mark: #a0eeb2; }
@media (prefers-color-scheme: dark) {
  :root { --text: #e6edf3; --faint: #9198a1; --page: #0d1117; --panel: #161b22; --rule: #3d444d;
    --red: #ff7b72; --green: #56d364; --amber: #e3b341; --old: #301a1e; --new: #12261e; --old-mark: #792e2d; --new-mark: #1d572d; }
}
[hidden] { display: none !important; }
body { max-width: 1300px; margin: 0 auto; padding: 0 24px 48px; font: 14px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page); overflow-wrap: anywhere; }
code, pre, table, summary b { font: 12.5px/1.55 ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace; }
h1 { margin: 20px 0 10px; font-size: 20px; font-weight: 500; }
h1 code { font-size: 18px; font-weight: 700; }
h2 { margin: 20px 0 0; font-size: 16px; }
ul { display: flex; flex-wrap: wrap; gap: 8px; margin: 0; padding: 0; list-style: none; }
li { padding: 4px 14px; border: 1px solid var(--rule); border-radius: 6px; }
li b { font-size: 17px; }
li.none, .about, .place, output, #unchanged { color: var(--faint); }
.broken, .still-broken, .removed > summary b { color: var(--red); }
.fixed, .added > summary b { color: var(--green); }
li.changed, .changed > summary b, .warning { color: var(--amber); }
nav { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: 16px; align-items: center; padding: 12px 0; border-bottom: 1px solid var(--rule); background: var(--page); }
input, select { padding: 5px 10px; border: 1px solid var(--rule); border-radius: 6px; font: inherit; color: inherit; background: var(--page); }
input { flex: 1; min-width: 200px; }
.about p { margin: 0; }
.about code { margin-right: 6px; color: var(--text); }
.item { margin: 8px 0; border: 1px solid var(--rule); border-radius: 6px; overflow: hidden; }
pre.item { padding: 8px 12px; white-space: pre-wrap; background: var(--panel); }
summary { cursor: pointer; }
.item > summary { padding: 5px 10px; background: var(--panel); }
summary b { font-weight: 700; }
.place { float: right; font-size: 12.5px; }
.restart, .who { padding: 0 8px; border: 1px solid var(--rule); border-radius: 10px; font-size: 12px; background: var(--page); }
.changes .who { display: none; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
col.number { width: 44px; }
th { padding: 2px 10px; text-align: left; color: var(--faint); font-weight: 400; }
td { padding: 0 8px; vertical-align: top; white-space: pre-wrap; tab-size: 4; }
td.number { padding: 0 6px 0 0; text-align: right; color: var(--faint); }
td.number::before { content: attr(data-line); }
td.old { background: var(--old); }
td.new { background: var(--new); }
td.empty, .gap td { height: 8px; background: var(--panel); }
mark { color: inherit; background: var(--new-mark); }
.old mark { background: var(--old-mark); }
#unchanged { margin-top: 20px; }
`;

export const SCRIPT = `
const [search, grouping, count, regrouped] = ['search', 'grouping', 'count', 'regrouped'].map((id) => document.getElementById(id));
const items = Array.from(document.querySelectorAll('.item'), (element) => {
  const home = element.parentElement;
  const [text, about] = [element, home.querySelector('.about')].map((part) => part.textContent.toLowerCase());
  return { element, home, text, about };
});

function filter() {
  const words = search.value.toLowerCase().split(/\\s+/);
  for (const { element, text, about } of items) element.hidden = !words.every((word) => text.includes(word) || about.includes(word));
  for (const section of document.querySelectorAll('section')) section.hidden = !section.querySelector('.item:not([hidden])');
  count.value = items.filter(({ element }) => !element.hidden).length + ' of ' + items.length + ' shown';
}

function regroup() {
  const sections = new Map();
  for (const { element, home } of items) {
    const key = element.dataset[grouping.value];
    if (key !== undefined && !sections.has(key)) {
      sections.set(key, document.createElement('section'));
      sections.get(key).appendChild(document.createElement('h2')).textContent = key;
    }
    (sections.get(key) ?? home).append(element);
  }
  regrouped.replaceChildren(...[...sections.keys()].sort().map((key) => sections.get(key)));
  filter();
}

search.addEventListener('input', filter);
grouping.addEventListener('change', regroup);
regroup();
`;
