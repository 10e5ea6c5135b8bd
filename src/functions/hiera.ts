import type { Builtin } from '../calls/declare.js';

export const HIERA_FUNCTIONS: Builtin[] = [];
