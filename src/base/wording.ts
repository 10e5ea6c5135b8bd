const NAMES_SHOWN = 10;

/** `a, b and c`, or `a, b and 7 more`. */
export function listOfNames(names: readonly string[], most = NAMES_SHOWN): string {
  const parts = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return parts.length > 1 ? `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}` : parts.join('');
}

/** `1 node`, `2 nodes`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Text from the code under review must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\0-\x08\x0b-\x1f\x7f-\x9f]/g,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}
