// The classes, types, templates and keys that a file names outright.
import type { Mention, Occurrence } from '../../analysis/index.js';
import { quietly } from '../../base/errors.js';
import { isAbsolutePath } from '../../base/paths.js';
import { textOf } from '../../base/source.js';
import type { Node } from '../../syntax/index.js';
import { withoutRoot } from '../../syntax/names.js';
import { TypeReference, typeFromReference } from '../../types/index.js';
import type { FileContext } from '../context.js';
import { hintForClass, hintForTemplate, hintForType } from './hints.js';
import { checkIncluded } from './parameters.js';
import { checkBroughtIn } from './reliance.js';

export function checkNames(file: FileContext): void {
  for (const mention of file.summary.mentions) {
    const { kind, role, name, isTentative } = mention;
    if (kind === 'class' && role === 'use' && mention.node && !isProbed(file, mention.node)) {
      checkBroughtIn(
        file,
        'unknown-variable',
        mention.owner,
        file.joins.definitions.find('classDefinition', name)?.node,
        mention.span,
      );
    }
    // A reference to a class is only a value until a relationship uses it.
    if (isTentative || role === 'definition' || role === 'reference') continue;
    if (kind === 'class') checkClass(file, mention);
    else if (kind === 'type') checkType(file, mention);
    else if (kind === 'template' && role !== 'use') checkTemplate(file, mention);
  }
}

function isProbed({ summary }: FileContext, node: Node): boolean {
  return node.kind === 'variable' && summary.probes.has(`$${withoutRoot(node.name)}`);
}

const PHRASES: Partial<Record<Occurrence['role'], string>> = {
  inherits: 'parent class',
  declaration: 'declared class',
};

/** False where there is no such class. */
export function checkClass(file: FileContext, { name, role, span }: Omit<Occurrence, 'kind'>): boolean {
  const { joins, summary } = file;
  const defined = joins.definitions.find('classDefinition', name, summary);
  if (defined && (role === 'include' || role === 'inherits')) checkIncluded(file, defined, span);
  if (defined || name === 'main' || name === 'settings') return true;
  const message = `Could not find ${PHRASES[role] ?? 'class'} ${name}`;
  const hint = (): string | undefined => hintForClass(joins, name);
  if (joins.definitions.find('defineDefinition', name, summary))
    file.report('unknown-class', message, span, { hint: hint() });
  else file.absent({ rule: 'unknown-class', message, name, namesModule: true, span, hint });
  return false;
}

function checkType(file: FileContext, { name, role, span }: Mention): void {
  const { joins, summary } = file;
  const isResource = role === 'declaration';
  if (isResource ? joins.loader.findResourceType(name, summary) : isKnownType(file, name)) return;
  const written = textOf(span).toLowerCase() === name ? textOf(span) : name;
  const message = isResource ? `Unknown resource type: '${name}'` : `Resource type not found: ${written}`;
  const hint = (): string | undefined => hintForType(joins, written);
  if (joins.definitions.find('classDefinition', name, summary))
    file.report('unknown-type', message, span, { hint: hint() });
  else file.absent({ rule: 'unknown-type', message, name, namesModule: name.includes('::'), span, hint });
}

/** A type that fails to load is reported in its own file. */
function isKnownType({ joins, summary }: FileContext, name: string): boolean {
  return !(quietly(() => typeFromReference(name, joins.annotations.resolverFor(summary))) instanceof TypeReference);
}

function checkTemplate(file: FileContext, { name, span }: Mention): void {
  if (isAbsolutePath(name) || quietly(() => file.index.environment.findTemplate(name) ?? null) !== null) return;
  const message = `Could not find template '${name}'`;
  const hint = (): string | undefined => hintForTemplate(file.joins, name);
  file.absent({ rule: 'unknown-template', message, name: `${name.split('/')[0]}::`, namesModule: true, span, hint });
}
