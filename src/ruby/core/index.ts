import type { Definitions } from '../api.js';
import { arrayClass } from './array/index.js';
import { bindingClasses } from './binding.js';
import { booleanClasses } from './booleans.js';
import { classClass } from './class.js';
import { comparableModule } from './comparable.js';
import { constantClasses } from './constants.js';
import { enumerableModule } from './enumerable/index.js';
import { enumeratorClasses } from './enumerator/index.js';
import { errnoClasses } from './errno.js';
import { exceptionClasses } from './exception.js';
import { gemClasses } from './gem.js';
import { hashClass } from './hash/index.js';
import { dirClasses } from './io/dir.js';
import { environmentConstant } from './io/environment.js';
import { fileClasses } from './io/file.js';
import { processClasses } from './io/process.js';
import { kernelFunctions } from './kernel.js';
import { marshalModule } from './marshal.js';
import { moduleClass } from './module.js';
import { numericClasses } from './numeric/index.js';
import { objectClasses } from './object.js';
import { procClasses } from './proc.js';
import { randomClass } from './random.js';
import { rangeClasses } from './range/index.js';
import { regexpClasses } from './regexp/index.js';
import { stringClasses } from './string/index.js';
import { structClass } from './struct.js';
import { symbolClass } from './symbol.js';
import { threadClasses } from './thread.js';
import { timeClass } from './time/index.js';

/** What Ruby has without a `require`. */
export const coreDefinitions = (): Definitions[] => [
  objectClasses,
  kernelFunctions,
  moduleClass,
  classClass,
  constantClasses,
  booleanClasses,
  procClasses,
  bindingClasses,
  exceptionClasses(),
  errnoClasses(),
  fileClasses(),
  dirClasses,
  environmentConstant,
  processClasses(),
  threadClasses,
  gemClasses(),
  marshalModule,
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
