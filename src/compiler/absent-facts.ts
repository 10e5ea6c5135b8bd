// Names the absent facts behind an error. An absent fact is undef, and fails some way from where it was read.
// The code around the error is searched as text, which serves Puppet, EPP, ERB and Hiera alike, and costs a compile nothing.
import type { PupcError } from '../base/errors.js';
import type { Span } from '../base/source.js';
import { listOfNames } from '../base/wording.js';
import type { Run } from '../evaluator/run.js';
import { Hash, type Value } from '../values/value.js';

const ABOUT_UNDEF = /undef|\bnil\b|NilClass|empty|''/i;
const ABOUT_HIERA = /did not find a value|expects a value for parameter/;
const LONGEST_SEARCHED = 4000;
const MOST_ASSIGNMENTS_FOLLOWED = 3;

const KEY = String.raw`\s*(?:'[\w-]+'|"[\w-]+"|[a-z_]\w*)\s*`;
/** The first group is a variable, and the second the keys that follow it. */
const READS = [
  new RegExp(String.raw`(?:\$\{?(?:::)?|@)(\w+)((?:\[${KEY}\])+)`, 'g'),
  /[$@](?:::)?(\w+)\.dig\(([\w'", -]+)\)/g,
  /\$(?:::)?(\w+)\.get\(['"]([\w.-]+)/g,
  /(?:%\{(?:::)?|getvar\(['"])(facts)\.([\w.-]+)/g,
  /\b(fact)\(['"]([\w.-]+)/g,
];

export function explainAbsentFacts(error: PupcError, run: Run): void {
  const facts = run.top.own.variables.get('facts');
  if (!(facts instanceof Hash) || (error.kind !== 'evaluation' && error.kind !== 'data')) return;
  const absent = new Set<string>();
  for (const text of textsAround(error, run)) {
    for (const [, variable, keys] of READS.flatMap((pattern) => [...text.matchAll(pattern)])) {
      const isOfFacts = variable === 'facts' || variable === 'fact';
      if (!isOfFacts && !facts.has(variable)) continue;
      const path = [...(isOfFacts ? [] : [variable]), ...(keys.match(/[\w-]+/g) ?? [])];
      if (isAbsent(facts, path)) absent.add(path.join('.'));
    }
  }
  if (absent.size === 0) return;
  const [first] = absent;
  const names = listOfNames([...absent], 5);
  const hint = `The node has no fact ${names}. If it should, give it with --fact ${first}=VALUE, or use its own facts with --facts.`;
  error.hint = error.hint ? `${hint} ${error.hint}` : hint;
}

function isAbsent(value: Value | undefined, [key, ...rest]: readonly string[]): boolean {
  return value === undefined || (key !== undefined && value instanceof Hash && isAbsent(value.get(key), rest));
}

function textsAround({ span, notes, message }: PupcError, { environment, host }: Run): string[] {
  const spans = [span, ...notes.map((note) => note.span)].filter((one) => one !== undefined);
  const isAboutUndef = ABOUT_UNDEF.test(message);
  const texts = spans.flatMap((one) => (isAboutUndef ? withAssignments(one) : [linesOf(one)]));
  if (ABOUT_HIERA.test(message) && environment.directory) {
    texts.push(host.files.readText(`${environment.directory}/hiera.yaml`) ?? '');
  }
  return texts;
}

function linesOf({ source, start, end }: Span): string {
  const from = source.lineSpan(source.lineAt(start)).start;
  const to = source.lineSpan(source.lineAt(end)).end;
  return source.text.slice(Math.max(from, start - LONGEST_SEARCHED), Math.min(to, start + LONGEST_SEARCHED));
}

/** The lines of a span, and what the same file assigns to the variables in them. */
function withAssignments(span: Span): string[] {
  const texts = [linesOf(span)];
  const followed = new Set<string>();
  for (let step = 0, from = 0; step < MOST_ASSIGNMENTS_FOLLOWED; step++) {
    const names = texts.slice(from).flatMap((text) => Array.from(text.matchAll(/\$\{?(\w+)/g), ([, name]) => name));
    from = texts.length;
    for (const name of new Set(names)) {
      if (!followed.has(name))
        texts.push(...(span.source.text.match(new RegExp(`\\$${name}\\s*=(?![=~>]).{0,400}`, 'g')) ?? []));
      followed.add(name);
    }
  }
  return texts;
}
