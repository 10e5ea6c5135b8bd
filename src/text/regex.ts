export type { Offsets } from './regex/matcher.js';
export {
  allMatches,
  expandReplacement,
  firstMatch,
  gsub,
  type Pattern,
  type Replacement,
  replaceMatches,
  split,
  sub,
} from './regex/operations.js';
export {
  compileRegex,
  escapeRegex,
  hasStrayByte,
  problemOfRegex,
  RegexMatch,
  RubyRegex,
  regexOf,
} from './regex/ruby-regex.js';
