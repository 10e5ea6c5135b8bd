import type { Grammar, Language, Term } from './model.js';

const WIDTH = 110;

/** ISO EBNF, without its commas. */
export function ebnfOf({ title, notes }: Language, { rules, tokens }: Grammar): string {
  const header = [`${title}. Generated from the parser by \`npm run grammar\`.`, '', ...notes];
  return [
    `(*\n${header.map((line) => `  ${line}`.trimEnd()).join('\n')}\n*)`,
    ...Array.from(rules, ([name, term]) => ruleText(name, term)),
    Array.from(tokens, ([name, meaning]) => `${name} = ? ${meaning} ? ;`).join('\n'),
  ]
    .join('\n\n')
    .concat('\n');
}

function ruleText(name: string, term: Term): string {
  const line = `${name} = ${print(term)} ;`;
  if (line.length <= WIDTH || !('items' in term)) return line;
  const parts = term.items.map(term.kind === 'choice' ? print : grouped);
  return `${name}\n  = ${parts.join(term.kind === 'choice' ? '\n  | ' : '\n    ')} ;`;
}

function print(term: Term): string {
  switch (term.kind) {
    case 'literal':
      return `'${term.text}'`;
    case 'token':
    case 'rule':
      return term.text;
    case 'sequence':
      return term.items.map(grouped).join(' ');
    case 'choice':
      return term.items.map(print).join(' | ');
    case 'optional':
      return term.item.kind === 'repeat' && !term.item.separator
        ? `{ ${print(term.item.item)} }`
        : `[ ${print(term.item)} ]`;
    case 'repeat':
      return `${grouped(term.item)} { ${term.separator ? `${print(term.separator)} ` : ''}${grouped(term.item)} }`;
  }
}

function grouped(term: Term): string {
  return term.kind === 'choice' ? `( ${print(term)} )` : print(term);
}
