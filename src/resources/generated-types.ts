// `puppet generate types` describes each resource type in .resource_types/NAME.pp, and Puppet then reads that in place of its Ruby.
import { PupcError, unsupported } from '../base/errors.js';
import type { Source } from '../base/source.js';
import { type Expression, type HashLiteral, parseManifest } from '../syntax/index.js';
import { compileRegex } from '../text/regex.js';
import { METAPARAMETERS } from './core-schemas.js';
import type { ResourceSchema, TitlePattern } from './schema.js';

/** A parser for `files.parsed`. The file is one call, whose arguments are written out. */
export function parseGeneratedType(source: Source): ResourceSchema {
  const { body } = parseManifest(source);
  const [call] = body;
  const isCreation = call?.kind === 'methodCall' && call.name === 'new' && call.receiver.kind === 'typeName';
  if (!isCreation || body.length > 1) {
    throw new PupcError(`The code loaded from ${source.path} does not create the resource type`, {
      hint: 'Run puppet generate types again, or delete the file.',
    });
  }
  const [name, properties, parameters, patterns, isomorphic] = call.args;
  const attributes = [properties, parameters]
    .flatMap((list) => (list ? written(list, 'array').items : []))
    .map(attributeOf);
  const names = new Set(attributes.map((attribute) => attribute.name));
  const keyAttributes = attributes.filter(({ isNamevar }) => isNamevar).map((attribute) => attribute.name);
  const hasPatterns = patterns && patterns.kind !== 'undef' && keyAttributes.length > 0;
  return {
    name: written(name ?? call, 'string').value,
    attributes: names,
    keyAttributes,
    titlePatterns: hasPatterns ? titlePatternsOf(written(patterns, 'hash')) : undefined,
    isomorphic: !isomorphic || written(isomorphic, 'boolean').value,
    // Unlike a type in Ruby, it does not take `name` for its namevar.
    accepts: (parameter) => names.has(parameter) || METAPARAMETERS.has(parameter),
  };
}

function written<Kind extends Expression['kind']>(node: Expression, kind: Kind): Extract<Expression, { kind: Kind }> {
  if (node.kind === kind) return node as Extract<Expression, { kind: Kind }>;
  throw unsupported('pupc reads a file in .resource_types only as puppet generate types writes it', { span: node });
}

function attributeOf(node: Expression): { name: string; isNamevar: boolean } {
  const [, name = node, isNamevar] = written(node, 'call').args;
  return { name: written(name, 'string').value, isNamevar: !!isNamevar && written(isNamevar, 'boolean').value };
}

function titlePatternsOf({ entries }: HashLiteral): TitlePattern[] {
  return entries.map(({ key, value }) => {
    const regex = compileRegex(written(key, 'regex').pattern);
    const names = written(value, 'array').items.map((item) => written(item, 'string').value);
    return {
      parse(title) {
        const groups = regex.match(title)?.groups;
        return groups && new Map(names.map((name, at) => [name, groups[at + 1] ?? null]));
      },
    };
  });
}
