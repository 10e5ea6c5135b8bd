import type { Libraries } from '../api.js';

/** Files, processes, the network, and helpers for the language itself. */
export const SYSTEM_LIBRARIES: Libraries = {};
