import { PupcError } from '../base/errors.js';
import type { Source } from '../base/source.js';

/** The settings of `environment.conf`, as written. */
export type EnvironmentConf = ReadonlyMap<string, string>;

export function parseEnvironmentConf(source: Source): EnvironmentConf {
  const settings = new Map<string, string>();
  let section = 'main';
  source.text.split('\n').forEach((line, index) => {
    const text = line.trim();
    if (text === '' || text.startsWith('#')) return;
    const heading = /^\[([\w.]+)\]$/.exec(text);
    const setting = /^(\w+)\s*=\s*(.*)$/.exec(text);
    if (heading) section = heading[1];
    else if (!setting) {
      throw new PupcError(`Could not match line ${text}`, { kind: 'input', span: source.lineSpan(index + 1) });
    } else if (section === 'main') settings.set(setting[1], setting[2].replace(/^["']|["']$/g, ''));
  });
  return settings;
}
