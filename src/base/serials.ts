import { oncePer } from './once-per.js';

let count = 0;

/** A short text that stands for this object alone, for use in a key. */
export const serialOf: (object: object) => string = oncePer(() => `#${count++}`);
