import type { Libraries } from '../api.js';

/** Data formats, digests and encodings. */
export const FORMAT_LIBRARIES: Libraries = {};
