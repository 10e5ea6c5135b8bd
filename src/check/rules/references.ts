// References to a resource or class that nothing declares.
import type { Mention } from '../../analysis/index.js';
import { wordsOf } from '../../analysis/project/entries.js';
import { spellingHint } from '../../base/spelling.js';
import type { Node } from '../../syntax/index.js';
import type { FileContext } from '../context.js';
import { shownReference } from './body.js';
import { checkClass } from './names.js';
import { checkBroughtIn } from './reliance.js';

const MADE_BY_PUPPET = /^(stage\[main|filebucket\[puppet|schedule\[(puppet|hourly|daily|weekly|monthly|never))\]$/;

/** `related` holds the references that a relationship, an override or `realize` is sure to use. */
export function checkReferences(file: FileContext, related: ReadonlySet<Node>): void {
  const { probes, mentions } = file.summary;
  for (const mention of mentions) {
    const { kind, role, name, node, isTentative } = mention;
    if (role !== 'reference' || isTentative || probes.has(kind === 'class' ? `class[${name}]` : name.toLowerCase()))
      continue;
    const isUsed = node !== undefined && related.has(node);
    if (kind === 'resource') checkResource(file, mention, isUsed);
    else if (isUsed && checkClass(file, mention)) checkInclusion(file, mention);
  }
}

function checkResource(file: FileContext, { name, span, owner }: Mention, isUsed: boolean): void {
  const { corpus, loader } = file.joins;
  const declarers = file.pass.callers.declarersOf(name);
  if (isUsed && declarers.length === 1) checkBroughtIn(file, 'unknown-resource', owner, declarers[0], span);
  if (declarers.length > 0 || MADE_BY_PUPPET.test(name)) return;
  const type = name.slice(0, name.indexOf('['));
  const title = name.slice(type.length + 1, -1);
  const found = loader.findResourceType(type, file.summary);
  if (!found || file.pass.absences.isIncomplete) return;
  const computed = corpus.patterns('resource', name, ['code']);
  const hasOtherName = found.schema?.keyAttributes.some((key) => key !== 'name' && key !== 'path' && type !== 'exec');
  const isNamed = (sections: Parameters<typeof corpus.holdersOf>[1]): boolean =>
    corpus.holdersOf(type, sections).length > 0;
  const mayBeComputed =
    computed.length > 0 ||
    hasOtherName ||
    isNamed(['plugins']) ||
    (corpus.patterns('type', type, ['code']).length > 0 && isNamed(['code', 'data']));
  // A title that is computed is still made of words that stand somewhere.
  const strange = mayBeComputed ? wordsOf(title).find((word) => !corpus.hasWord(word)) : undefined;
  if (mayBeComputed && !strange) return;
  const titles = [...corpus.names('resource', 'code')].flatMap((other) =>
    other.startsWith(`${type}[`) ? other.slice(type.length + 1, -1) : [],
  );
  const hint =
    spellingHint(title, titles) ??
    (strange
      ? `Nothing declares it by name, and no other string in the project holds '${strange}'.`
      : 'Nothing declares it.');
  const severity = isUsed && !mayBeComputed && !corpus.layout.isLibrary ? 'error' : 'warning';
  file.report('unknown-resource', `Could not find resource '${shownReference(name)}'`, span, { severity, hint });
}

function checkInclusion(file: FileContext, { name, span, owner }: Mention): void {
  const { corpus, definitions, top } = file.joins;
  const defined = definitions.find('classDefinition', name, file.summary);
  if (!defined || defined.node === owner || file.pass.absences.isIncomplete) return;
  if (
    corpus
      .mentions('class', name, ['code'])
      .some(({ role }) => role === 'include' || role === 'declaration' || role === 'inherits')
  ) {
    checkBroughtIn(file, 'unknown-resource', owner, defined.node, span);
    return;
  }
  const { classified } = top.facts;
  if (
    !classified ||
    classified.classes.has(name) ||
    [name, `::${name}`].some((text) => corpus.holdersOf(text).length > 0)
  )
    return;
  if (
    corpus
      .patterns('class', name, ['code'])
      .some(({ role, parts }) => role !== 'reference' && /\w/.test(parts.join('')))
  )
    return;
  // The users of a module include its public classes.
  const isPrivate =
    defined.node.parameters.length === 0 || /@api private|assert_private/.test(defined.summary.source.text);
  const isOfOthers = !defined.summary.file.module || !corpus.layout.ownModules.has(defined.summary.file.module);
  if (corpus.layout.isLibrary && (!isPrivate || isOfOthers || !name.includes('::'))) return;
  const hint = `Nothing in the project includes or declares ${name}.`;
  file.report('unknown-resource', `Could not find resource '${shownReference(`class[${name}]`)}'`, span, {
    severity: 'warning',
    hint,
  });
}
