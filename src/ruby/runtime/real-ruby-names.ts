export const FEATURES = '';
export const LOADS: Record<string, string> = {};
export const LACKING: Record<string, Record<string, string[]>> = {};
