import { Settings } from '../environment/settings.js';
import type { Value } from '../values/value.js';
import { namedValues, type ProjectOptions } from './options.js';

/** Puppet's settings, as the options set or imply them. */
export function settingsOf(options: ProjectOptions): Settings {
  const given = new Map<string, Value>([['environment', options.environment ?? 'production']]);
  if (options.strict === false) given.set('strict', 'warning').set('strict_variables', false);
  if (options.inventory) given.set('storeconfigs', true);
  if (options.hieraConfig) given.set('hiera_config', options.hieraConfig);
  return new Settings(new Map([...given, ...namedValues(options.settings)]));
}
