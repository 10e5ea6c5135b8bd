/** `::a::b` to `a::b`. */
export function withoutRoot(name: string): string {
  return name.startsWith('::') ? name.slice(2) : name;
}

/** The form in which two names of a class, type or function are compared. */
export function plainName(name: string): string {
  return withoutRoot(name).toLowerCase();
}
