import { type Library, str } from '../../api.js';

/** Users and groups are the compiling machine's, and so are left to the embedder. */
export const etcLibrary: Library = {
  definitions: { Etc: { statics: { sysconfdir: [0, 0, () => str('/etc')], systmpdir: [0, 0, () => str('/tmp')] } } },
};
