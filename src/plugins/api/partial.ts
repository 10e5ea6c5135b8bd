/** A class that Ruby code cannot instantiate, and of which any method that is not listed is `unsupported`. */
export const PARTIAL = { superclass: 'Object', allocate: null, lacks: { methods: '*', statics: '*' } } as const;
