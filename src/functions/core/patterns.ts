import { argumentError } from '../../base/errors.js';
import type { Host } from '../../base/host.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { compileRegex, gsub, type Pattern, type Replacement, type RubyRegex, split, sub } from '../../text/regex.js';
import { sensitiveOf } from '../../types/conversion/secrets.js';
import { unaliased } from '../../types/index.js';
import { rubyClassName } from '../../values/printing.js';
import { Regexp } from '../../values/regexp.js';
import { Sensitive, Type } from '../../values/rich.js';
import type { Hash, Value } from '../../values/value.js';

type Target = string | Sensitive | Target[];

function regexOf(pattern: string | Regexp | Type): RubyRegex {
  if (typeof pattern === 'string') return compileRegex(pattern);
  if (pattern instanceof Regexp) return pattern.regex;
  const type = unaliased(pattern);
  return (type.kind === 'Regexp' ? type.pattern?.regex : undefined) ?? compileRegex('');
}

/** The groups of the first of the patterns that matches. */
function match(text: string, pattern: Value): Value {
  if (typeof pattern === 'string' || pattern instanceof Regexp) {
    const groups = regexOf(pattern).match(text)?.groups;
    return groups ? Array.from(groups, (group) => group ?? null) : null;
  }
  for (const alternative of alternativesOf(pattern)) {
    const groups = match(text, alternative);
    if (groups) return groups;
  }
  return null;
}

function alternativesOf(pattern: Value): readonly Value[] {
  if (Array.isArray(pattern)) return pattern;
  const type = pattern instanceof Type ? unaliased(pattern) : undefined;
  if (type?.kind === 'Variant') return type.types;
  if (type?.kind === 'Pattern') return type.patterns;
  if (type?.kind === 'Regexp') {
    if (!type.pattern) throw argumentError('Given Regexp Type has no regular expression');
    return [type.pattern];
  }
  throw argumentError(
    `match() expects pattern of T, where T is String, Regexp, Regexp[r], Pattern[p], or Array[T]. Got ${rubyClassName(type ?? pattern)}`,
  );
}

function substitute(target: Target, pattern: Pattern, replacement: string | Hash, flags: string, host: Host): Value {
  const replace = flags.includes('G') ? gsub : sub;
  const by: Replacement =
    typeof replacement === 'string'
      ? replacement
      : ({ groups }) => (replacement.get(groups[0] ?? '') as string | undefined) ?? '';
  const within = (part: Target): Value => {
    if (typeof part === 'string') return replace(part, pattern, by);
    if (Array.isArray(part)) return part.map(within);
    // OpenVox keeps a string Sensitive, and gives a Sensitive array back as a plain one.
    const result = within(part.value as Target);
    return typeof result === 'string' ? sensitiveOf(result, host) : result;
  };
  return within(target);
}

function splitText([text, pattern]: [string | Sensitive, string | Regexp | Type], { compile }: CallContext): Value {
  if (text instanceof Sensitive) return sensitiveOf(split(text.value as string, regexOf(pattern)), compile.host);
  return split(text, regexOf(pattern));
}

const REPLACEMENT = 'Variant[String,Hash[String,String]] $replacement';

function regsubstOf(targetType: string): Builtin {
  return builtin(
    'regsubst',
    'Replaces the first match of a pattern, or with the flag `G` every match.',
    overload<[Target, string, string | Hash, (string | null)?, string?]>(
      `${targetType} $target, String $pattern, ${REPLACEMENT}, Optional[Pattern[/^[GEIM]*$/]] $flags?, Enum['N','E','S','U'] $encoding?`,
      ([target, pattern, replacement, flags, encoding], { compile }) => {
        if (encoding) {
          compile.warnOnce(
            'regsubst encoding',
            "The regsubst() function's encoding argument has been ignored since Ruby 1.9 and will be removed in a future release",
          );
        }
        const options = flags?.replace(/[^EIM]/g, '').replace(/E/g, 'x');
        return substitute(
          target,
          compileRegex(pattern, options?.toLowerCase()),
          replacement,
          flags ?? '',
          compile.host,
        );
      },
    ),
    overload<[Target, Regexp | Type, string | Hash, string?]>(
      `${targetType} $target, Variant[Regexp,Type[Regexp]] $pattern, ${REPLACEMENT}, Pattern[/^G?$/] $flags?`,
      ([target, pattern, replacement, flags = ''], { compile }) => {
        // Puppet looks for the source of a Regexp type as plain text.
        const regex = regexOf(pattern);
        return substitute(target, pattern instanceof Regexp ? regex : regex.source, replacement, flags, compile.host);
      },
    ),
  );
}

const TEXT = 'Variant[String,Sensitive[String]]';
export const OPENVOX_REGSUBST = regsubstOf(`Variant[Array[${TEXT}],Sensitive[Array[${TEXT}]],${TEXT}]`);

export const PATTERN_FUNCTIONS: Builtin[] = [
  builtin(
    'match',
    'Gives the match of a pattern and its groups, or undef.',
    overload<[string, Value]>('String $string, Variant[Any, Type] $pattern', (args) => match(...args)),
    overload<[string[], Value]>('Array[String] $string, Variant[Any, Type] $pattern', ([texts, pattern]) =>
      texts.map((text) => match(text, pattern)),
    ),
  ),
  regsubstOf('Variant[Array[String],String]'),
  builtin(
    'split',
    'Splits a string at a pattern. A Sensitive string gives a Sensitive array.',
    ...['String $str', 'Sensitive[String] $sensitive'].flatMap((text) =>
      ['String', 'Regexp', 'Type[Regexp]'].map((pattern) => overload(`${text}, ${pattern} $pattern`, splitText)),
    ),
  ),
];
