import type { Libraries } from '../api.js';

/** Sets, dates and other values. */
export const VALUE_LIBRARIES: Libraries = {};
