import type { Value } from '../values/value.js';

/** A collector's query. `title` and `tag` are special; any other attribute is a parameter. */
export type CollectorFilter =
  | { readonly operator: '==' | '!='; readonly attribute: string; readonly value: Value }
  | { readonly operator: 'and' | 'or'; readonly left: CollectorFilter; readonly right: CollectorFilter };
