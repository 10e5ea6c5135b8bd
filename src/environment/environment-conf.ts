import { PupcError } from '../base/errors.js';
import { invalidByteIn } from '../base/saved-as.js';
import type { Source } from '../base/source.js';

/** The settings of `environment.conf`, as written. */
export type EnvironmentConf = ReadonlyMap<string, string>;

export function parseEnvironmentConf(source: Source): EnvironmentConf {
  const invalid = invalidByteIn(source);
  if (invalid) throw new PupcError('invalid byte sequence in UTF-8', { kind: 'input', span: invalid });
  const settings = new Map<string, string>();
  let section = 'main';
  source.text.split('\n').forEach((line, index) => {
    // Ruby's white space is ASCII: it takes in no byte order mark and no no-break space.
    const text = line.replace(/^[ \t-\r]+/, '').replace(/(?<![ \t-\r])[ \t-\r]+$/, '');
    if (text === '' || text.startsWith('#')) return;
    const heading = /^\[([\w.]+)\]$/.exec(text);
    const setting = /^(\w+)[ \t]*=[ \t]*(.*)$/.exec(text);
    if (heading) section = heading[1];
    else if (!setting) {
      throw new PupcError(`Could not match line ${text}`, { kind: 'input', span: source.lineSpan(index + 1) });
    } else if (section === 'main') settings.set(setting[1], setting[2].replace(/^["']|["']$/g, ''));
  });
  return settings;
}
