import type { Span } from '../base/source.js';
import { withoutRoot } from '../syntax/names.js';

/**
 * | Kind | Name |
 * |---|---|
 * | `class`, `function` | In lower case, with no leading `::` |
 * | `type` | The same, for a define, a resource type or a data type |
 * | `template`, `file` | `module/path` |
 * | `key` | A Hiera key |
 * | `variable` | `owner::name` in a class or define, `::name` in the top and node scopes, else `name@path:offset` |
 * | `attribute` | `type::name` |
 * | `resource` | `type[title]` |
 * | `fact` | The name of a top-level fact |
 */
export type SymbolKind =
  'class' | 'type' | 'function' | 'template' | 'file' | 'key' | 'variable' | 'attribute' | 'resource' | 'fact';

export interface SymbolName {
  readonly kind: SymbolKind;
  readonly name: string;
}

/** What a place does with a name. */
export type Role =
  | 'definition'
  | 'use'
  /** A resource expression, or an attribute of one. */
  | 'declaration'
  /** `include`, `contain` or `require`. */
  | 'include'
  | 'inherits'
  /** `File['/a']` or `Class['a']`. */
  | 'reference'
  /** An attribute in defaults, an override or a collector. */
  | 'override'
  /** The lookup of a key whose values are then included. */
  | 'classes'
  /** A template, by the language in which it is rendered. */
  | 'epp'
  | 'erb';

export interface Occurrence extends SymbolName {
  readonly role: Role;
  /** The name alone: no quotes, `$`, `@` or leading `::`, and of a variable only its last segment. */
  readonly span: Span;
}

export function resourceName(type: string, title: string): string {
  // Puppet drops the slashes at the end of a file's title.
  return `${type}[${type === 'file' ? title.replace(/(?<=[^/])\/+$/, '') : title}]`;
}

/** The class, empty for the top scope, and the variable's own name. */
export function ownerAndLeaf(qualified: string): [owner: string, leaf: string] {
  const name = withoutRoot(qualified);
  const cut = name.lastIndexOf('::');
  return cut < 0 ? ['', name] : [name.slice(0, cut).toLowerCase(), name.slice(cut + 2)];
}

/** Where a name is written inside a stretch, or else the whole stretch, as for a string with escapes. */
export function spanOfName({ source, start, end }: Span, name: string): Span {
  const at = source.text.slice(start, end).lastIndexOf(name);
  return at < 0 ? { source, start, end } : { source, start: start + at, end: start + at + name.length };
}
