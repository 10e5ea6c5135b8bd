import type { Definitions } from '../api.js';
import { booleanClasses } from './booleans.js';

/** Objects, modules, procs and exceptions. */
export const OBJECT_CLASSES: readonly Definitions[] = [
  { BasicObject: { superclass: '' }, Kernel: {}, Object: { superclass: 'BasicObject', includes: ['Kernel'] } },
  booleanClasses,
];
