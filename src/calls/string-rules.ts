import { Sensitive } from '../values/rich.js';
import {
  assertReadable,
  deeplyUnboxed,
  derivedText,
  findStringObject,
  isForeign,
  mapStrings,
} from '../values/strings.js';
import { Hash, type StringObject, type Value } from '../values/value.js';
import type { CallContext } from './context.js';
import type { Implementation } from './declare.js';

/**
 * `passes`: it takes values as they are, and hands the same ones on.
 * `joins`: it takes values as they are, and makes new strings.
 * `edits`: it gets characters, and its result has the encoding of its first argument.
 * `hashes`: it gets bytes in any encoding, and makes text.
 * `reads`: it gets characters, and makes text. This is the rule of any that is not listed.
 */
type Rule = 'passes' | 'joins' | 'edits' | 'hashes' | 'reads';

const LISTED: readonly (readonly [Rule, string])[] = [
  [
    'passes',
    `all annotate any assert_type break call compare convert_to create_resources dig each empty eyaml_lookup_key filter flatten
    get getvar group_by hiera hiera_array hiera_hash hocon_data index json_data keys length lest lookup map max min new
    next partition reduce return reverse_each size slice sort step then tree_each type unique unwrap values with yaml_data
    any2array concat deep_merge defined_with_params delete delete_at delete_regex delete_undef_values delete_values
    difference ensure_resource ensure_resources getparam grep intersection is_a pick pick_default reject reverse shuffle
    stdlib::ensure_packages stdlib::merge stdlib::nested_values stdlib::sort_by union values_at zip`,
  ],
  ['joins', 'epp inline_epp inline_template join template'],
  [
    'edits',
    `camelcase capitalize chomp chop downcase lstrip match regsubst rstrip split sprintf strip upcase
    basename dirname dos2unix squeeze stdlib::extname stdlib::shell_escape swapcase unix2dos`,
  ],
  ['hashes', 'base64 digest md5 sha1 sha256 stdlib::crc32'],
];

const RULES = new Map(LISTED.flatMap(([rule, names]) => names.split(/\s+/).map((name) => [name, rule] as const)));

/** `copiesFrozen` is for the 3.x API, which gives a function a copy of each frozen string. */
export function withStringRule(name: string, run: Implementation, copiesFrozen: boolean): Implementation {
  const rule = RULES.get(name) ?? 'reads';
  const fresh = (value: Value, { compile }: CallContext): Value => compile.identities.fresh(value);
  if (rule === 'joins') return (args, context, block) => fresh(run(args, context, block), context);
  if (rule === 'passes') {
    return copiesFrozen ? (args, context, block) => run(fresh(args, context) as Value[], context, block) : run;
  }
  return (args, context, block) => {
    if (!findStringObject(args)) return fresh(run(args, context, block), context);
    if (rule !== 'hashes') assertReadable(`${name}()`, args);
    const result = run(args.map(deeplyUnboxed), context, block);
    return fresh(encodedLike(rule === 'edits' ? args[0] : null, result, findStringObject(args, isForeign)), context);
  };
}

/** A function that is given several strings edits each by itself. */
function encodedLike(model: Value, result: Value, foreign: StringObject | undefined): Value {
  if (Array.isArray(model) && Array.isArray(result) && model.length === result.length) {
    return result.map((item, at) => encodedLike(model[at], item, foreign));
  }
  if (model instanceof Hash && result instanceof Hash) {
    return new Hash(encodedLike([...model], [...result], foreign) as [Value, Value][]);
  }
  const first = model instanceof Sensitive ? model.value : model;
  return mapStrings(result, (text) => (typeof text === 'string' ? derivedText(text, first, foreign) : text));
}
