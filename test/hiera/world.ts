import { FileStore } from '../../src/base/file-store.js';
import { MemoryFiles } from '../../src/base/files.js';
import { sealedHost } from '../../src/base/sealed-host.js';
import { Environment } from '../../src/environment/environment.js';
import { Settings } from '../../src/environment/settings.js';
import { Lookups } from '../../src/hiera/index.js';
import { Identities } from '../../src/values/identities.js';
import { fromPlain } from '../../src/values/plain.js';

/** An environment in /env, the only readable folder. Each `start` is a new compile. */
export function world(contents) {
  const memory = new MemoryFiles(Object.fromEntries(Object.entries(contents).map(([k, v]) => [`/env/${k}`, v])));
  const files = new FileStore(memory, { roots: ['/env'] });
  const environment = new Environment({ files, directory: '/env' });
  const start = ({ variables = {}, backends = {}, eyaml = undefined } = {}) => {
    const secrets = [];
    const host = sealedHost({ files, noteSecret: (text) => secrets.push(text) });
    const lookups = new Lookups({
      host,
      environment,
      settings: new Settings(),
      eyaml,
      identities: new Identities(),
      warnOnce: () => {},
    });
    const scope = {
      findVariable: (name) => {
        const value = variables[name.replace(/^::/, '')];
        return value === undefined ? undefined : fromPlain(value);
      },
      whyUndefined: () => '',
      callingClass: () => undefined,
      findBackend: (name) => backends[name] && { call: (args) => backends[name](...args) },
    };
    return { lookups, scope, secrets, find: (key, merge) => lookups.find(key, scope, { merge }) };
  };
  return { files, start };
}

export function hierarchy(...levels) {
  return JSON.stringify({ version: 5, hierarchy: levels.map((level, i) => ({ name: `level ${i + 1}`, ...level })) });
}

export function failureOf(run) {
  try {
    run();
  } catch (thrown) {
    return thrown;
  }
  throw new Error('Nothing was thrown');
}
