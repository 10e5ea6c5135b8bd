import type { Definitions } from '../api.js';
import { bindingClasses } from './binding.js';
import { booleanClasses } from './booleans.js';
import { constantClasses } from './constants.js';
import { exceptionClasses } from './exception.js';
import { kernelFunctions } from './kernel.js';
import { moduleClasses } from './module.js';
import { objectClasses } from './object.js';
import { procClasses } from './proc.js';

/** Objects, modules, procs and exceptions. */
export const objectDefinitions = (): Definitions[] => [
  objectClasses,
  kernelFunctions,
  moduleClasses,
  constantClasses,
  booleanClasses,
  procClasses,
  bindingClasses,
  exceptionClasses(),
];
