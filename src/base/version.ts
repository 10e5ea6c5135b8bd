export const VERSION = '0.2.0';

/** The release whose catalogs pupc gives. */
export const PUPPET_VERSION = '8.10.0';
