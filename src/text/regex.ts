export type { Offsets } from './regex/matcher.js';
export {
  allMatches,
  expandReplacement,
  gsub,
  type Pattern,
  type Replacement,
  regexOf,
  replaceMatches,
  split,
  sub,
} from './regex/operations.js';
export { compileRegex, escapeRegex, RegexMatch, RubyRegex } from './regex/ruby-regex.js';
