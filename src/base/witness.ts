/** One of the catalog's resources. */
export interface ResourceName {
  readonly type: string;
  readonly title: string;
}

/** Hears what code does beside working on its arguments, while it is recorded for reuse. */
export interface Witness {
  readonly isRecording: boolean;
  /** The code under way depends on, or changes, something that no record holds. */
  refuse(reason: string): void;
  /** Ruby has read a constant that Ruby code made. */
  noteConstant(name: string): void;
  /** Ruby has looked for a file, and found none. */
  noteMissingFile(path: string): void;
  /** A Hiera backend has asked whether its cache holds a key. */
  noteCacheProbe(key: string): void;
  /** Ruby is about to use a function of the 3.x API, and may have to load it. */
  noteLegacyFunction(name: string): void;
  /** Ruby knows more of this array or hash than its value shows, such as a default. */
  noteUnusual(container: object): void;
}
