export { SemVer } from './semver.js';
export { mergeRanges, rangeCovers, SemVerRange } from './semver-range.js';
export { arithmetic } from './time-arithmetic.js';
export { TimeValue } from './time-value.js';
export { Timespan } from './timespan.js';
export { Timestamp } from './timestamp.js';
export { Uri } from './uri.js';
