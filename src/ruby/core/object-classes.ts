import type { Definitions } from '../api.js';
import { bindingClasses } from './binding.js';
import { booleanClasses } from './booleans.js';
import { constantClasses } from './constants.js';
import { exceptionClasses } from './exception.js';
import { gemClasses } from './gem.js';
import { dirClasses } from './io/dir.js';
import { environmentConstant } from './io/environment.js';
import { fileClasses } from './io/file.js';
import { processClasses } from './io/process.js';
import { kernelFunctions } from './kernel.js';
import { marshalModule } from './marshal.js';
import { moduleClasses } from './module.js';
import { objectClasses } from './object.js';
import { procClasses } from './proc.js';
import { threadClasses } from './thread.js';

/** Objects, modules, procs, exceptions, and the ways out to the host. */
export const objectDefinitions = (): Definitions[] => [
  objectClasses,
  kernelFunctions,
  moduleClasses,
  constantClasses,
  booleanClasses,
  procClasses,
  bindingClasses,
  exceptionClasses(),
  fileClasses(),
  dirClasses,
  environmentConstant,
  processClasses(),
  threadClasses,
  gemClasses(),
  marshalModule,
];
