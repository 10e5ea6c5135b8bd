// Facts that no node has.
import type { OuterRead } from '../../analysis/index.js';
import type { Span } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import { withoutRoot } from '../../syntax/names.js';
import { StructType } from '../../types/index.js';
import type { FileContext } from '../context.js';
import { isLegacyFact, reportLegacyKey, reportLegacyMention } from './legacy-facts.js';

/** Those that Puppet code names. */
export function checkFacts(file: FileContext): void {
  for (const mention of file.summary.mentions) {
    if (mention.kind !== 'fact' || !mention.node) continue;
    if (isLegacyFact(file, mention.name)) reportLegacyMention(file, mention);
    else checkFactName(file, mention.name, mention.span);
  }
}

/** Those that ERB or Hiera names. */
export function checkFactPath(file: FileContext, read: OuterRead): void {
  const isFacts = withoutRoot(read.name) === 'facts';
  const [first] = read.keys;
  if (!first) return;
  if (isFacts && isLegacyFact(file, first.text)) return void reportLegacyKey(file, read);
  const { facts } = file.joins.top;
  if (isFacts) checkFactName(file, first.text, first.span);
  let type = isFacts ? facts.type.member(first.text)?.type : facts.variables.get('trusted');
  for (const { text, span } of read.keys.slice(isFacts ? 1 : 0)) {
    if (!(type instanceof StructType)) return;
    const members = type.membersByName();
    type = members.get(text)?.type;
    if (!type)
      file.report('unknown-fact', `The hash has no key '${text}', so this is always undef`, span, {
        hint: spellingHint(text, members.keys()),
      });
  }
}

/** Without an inventory any name may be an external fact, so only one that is nearly a known name is a mistake. */
function checkFactName(file: FileContext, name: string, span: Span): void {
  const { top } = file.joins;
  if (top.isFact(name)) return;
  const near = spellingHint(
    name,
    [...top.facts.type.members.map((member) => member.name), ...top.customFacts],
    '',
    name.length < 8 ? 1 : 2,
  );
  if (!near && !top.facts.hasInventory) return;
  file.report('unknown-fact', `No known fact is named '${name}'`, span, {
    hint: near ?? 'No node of the inventory has it, and no module defines it.',
  });
}
