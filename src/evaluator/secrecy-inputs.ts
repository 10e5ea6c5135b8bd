// The text that goes into a step of a compile, for telling which of its result was made from a secret.
import { asUtf8, textFromBytes } from '../base/bytes.js';
import { Uri } from '../types/scalars/index.js';
import { Binary, Sensitive } from '../values/rich.js';
import { isText } from '../values/strings.js';
import { Hash, isNumeric, StringObject, type Value } from '../values/value.js';
import type { Run } from './run.js';

export interface Call {
  readonly name: string;
  readonly args: readonly Value[];
}

export interface Rendering extends Call {
  readonly text: string;
}

/** Comments, and the heredoc of a legacy function's `doc`. */
const RUBY_PROSE = /^[ \t]*#.*|\bdoc\W{1,6}<<[-~]?['"]?(\w+)[\s\S]*?^[ \t]*\1\b/gm;

/** The template files or the Ruby behind a call. An inline template is among its arguments. */
export function codeOf({ name, args }: Call, { environment, codebase, host }: Run): string[] {
  const textOf = (path: string | undefined): string => (path && host.files.readText(path)) || '';
  if (name !== 'template' && name !== 'epp')
    return codebase.functionFiles(name).map(({ path }) => textOf(path).replace(RUBY_PROSE, ''));
  const files = args.filter(isText).map(String);
  const suffixed = files.map((file) => (name === 'epp' && !file.endsWith('.epp') ? `${file}.epp` : file));
  return suffixed.map((file) => textOf(environment.findTemplate(file)));
}

/** Every text in a value, with those of its hashes' keys that pass the test. */
export function textsIn(value: Value, takesKey: (key: string) => boolean = () => true, texts: string[] = []): string[] {
  if (typeof value === 'string') texts.push(value);
  else if (value instanceof StringObject) texts.push(asUtf8(value.text));
  else if (value instanceof Sensitive) textsIn(value.value, takesKey, texts);
  else if (value instanceof Binary) texts.push(textFromBytes(value.bytes));
  else if (Array.isArray(value)) for (const item of value) textsIn(item, takesKey, texts);
  else if (value instanceof Hash) {
    for (const [key, entry] of value) {
      if (typeof key !== 'string' || takesKey(key)) textsIn(key, takesKey, texts);
      textsIn(entry, takesKey, texts);
    }
  } else if (isNumeric(value) || value instanceof Uri) texts.push(String(value));
  return texts;
}
