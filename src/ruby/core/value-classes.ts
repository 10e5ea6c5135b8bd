import type { Definitions } from '../api.js';
import { arrayClass } from './array/index.js';
import { comparableModule } from './comparable.js';
import { enumerableModule } from './enumerable/index.js';
import { enumeratorClasses } from './enumerator/index.js';
import { hashClass } from './hash/index.js';
import { numericClasses } from './numeric/index.js';
import { randomClass } from './random.js';
import { rangeClasses } from './range/index.js';
import { regexpClasses } from './regexp/index.js';
import { stringClasses } from './string/index.js';
import { structClass } from './struct.js';
import { symbolClass } from './symbol.js';
import { timeClass } from './time/index.js';

/** Strings, numbers, collections, time and chance. */
export const VALUE_CLASSES: readonly Definitions[] = [
  comparableModule,
  enumerableModule,
  stringClasses,
  symbolClass,
  arrayClass,
  hashClass,
  rangeClasses,
  regexpClasses,
  ...numericClasses,
  ...enumeratorClasses,
  randomClass,
  structClass,
  timeClass,
];
