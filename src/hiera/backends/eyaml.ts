import { createHash } from 'node:crypto';
import { textFromBytes } from '../../base/bytes.js';
import { PupcError, unsupported } from '../../base/errors.js';
import { resolvePath } from '../../base/paths.js';
import { chomp } from '../../text/trimming.js';
import { isText, unboxed } from '../../values/strings.js';
import { deepCopy, flatten, Hash, type Value } from '../../values/value.js';
import type { LookupContext } from '../context.js';
import { dataArgumentError, lookupError } from '../errors.js';
import { type LookupSetup, workingDirectoryOf } from '../host.js';
import { keySpan, NEEDS_PATH, readDataFile } from './data-files.js';
import { openEnvelope } from './pkcs7.js';

const LOOKS_ENCRYPTED = /ENC\[.*?\]/;
const TOKEN = /ENC\[(?:(\w+),)?([a-zA-Z0-9+/ =\n]+?)\]/g;
const WITHOUT_KEYS = 'To compile without the keys, pass --eyaml-placeholders.';

/** Puppet's `eyaml_lookup_key`. Undefined where the file lacks the key. */
export function eyamlLookupKey(
  setup: LookupSetup,
  key: string,
  options: Hash,
  context: LookupContext,
): Value | undefined {
  const path = unboxed(options.get('path'));
  if (typeof path !== 'string') {
    throw dataArgumentError(`'eyaml_lookup_key': ${NEEDS_PATH} when using this lookup_key function`);
  }
  let data = context.entries.get(null);
  if (data === undefined) {
    data = readDataFile(setup, 'yaml', path);
    context.entries.set(null, data);
  }
  const value = (data as Hash).get(key);
  return value === undefined ? undefined : new Decryption(setup, key, path, options, context).value(value, key);
}

class Decryption {
  constructor(
    private readonly setup: LookupSetup,
    private readonly key: string,
    private readonly path: string,
    private readonly options: Hash,
    private readonly context: LookupContext,
  ) {}

  /** `name` is the dotted key that leads to the value, by which the caller can override it. */
  value(given: Value, name: string): Value {
    const value = unboxed(given);
    const override = this.setup.eyaml?.overrides?.get(name);
    if (override !== undefined && stringsIn(value).some((text) => LOOKS_ENCRYPTED.test(text))) {
      for (const text of stringsIn(override)) this.setup.host.noteSecret(text);
      return this.setup.identities.fresh(deepCopy(override));
    }
    if (Array.isArray(value)) return value.map((entry, i) => this.value(entry, `${name}.${i}`));
    if (value instanceof Hash) {
      return new Hash(Array.from(value, ([k, v]) => [this.context.interpolate(k), this.value(v, `${name}.${k}`)]));
    }
    if (typeof value !== 'string' || !LOOKS_ENCRYPTED.test(value)) return this.context.interpolate(given);
    const plain = value.replace(TOKEN, (_, scheme = 'PKCS7', body) => this.token(value, scheme, body));
    const result = this.context.interpolate(this.setup.identities.fresh(chomp(plain)));
    if (plain.includes('%{') && isText(result)) this.setup.host.noteSecret(unboxed(result));
    return result;
  }

  private token(whole: string, scheme: string, body: string): string {
    const { host, eyaml } = this.setup;
    const envelope = Buffer.from(body, 'base64');
    if (eyaml?.placeholders) return `eyaml-${createHash('sha256').update(envelope).digest('hex').slice(0, 26)}`;
    if (scheme.toUpperCase() !== 'PKCS7') {
      const span = keySpan(host.files, this.path, this.key);
      throw unsupported(`pupc cannot decrypt eyaml's ${scheme} scheme`, { span, hint: WITHOUT_KEYS });
    }
    try {
      const text = textFromBytes(openEnvelope(envelope, this.privateKey()));
      host.noteSecret(chomp(text));
      return text;
    } catch (thrown) {
      if (!(thrown instanceof Error)) throw thrown;
      if (thrown instanceof PupcError && thrown.isFatal) {
        thrown.hint = `${thrown.hint ?? ''} ${WITHOUT_KEYS}`.trim();
        throw thrown;
      }
      const doing = `decrypting ${whole} when looking up ${this.key} in ${this.path}`;
      throw lookupError(`hiera-eyaml backend error ${doing}. Error was ${thrown.message}`, {
        span: keySpan(host.files, this.path, this.key),
        hint: WITHOUT_KEYS,
      });
    }
  }

  /** hiera-eyaml has needed no public key to decrypt since 4.1. */
  private privateKey(): string {
    const { host } = this.setup;
    for (const option of ['pkcs7_private_key_env_var', 'pkcs7_b64_private_key_env_var']) {
      const variable = this.options.get(option) ?? null;
      if (variable === null) continue;
      const given = host.variables.get(String(variable));
      if (given === undefined) throw new Error(`env ${variable} is not set. Pass it with --env ${variable}`);
      return option.includes('b64') ? Buffer.from(given, 'base64').toString() : given;
    }
    const written = String(this.options.get('pkcs7_private_key') ?? './keys/private_key.pkcs7.pem');
    const text = host.files.readText(resolvePath(workingDirectoryOf(this.setup), written));
    if (text === undefined) throw new Error(`No such file or directory @ rb_sysopen - ${written}`);
    return text;
  }
}

function stringsIn(value: Value): string[] {
  if (isText(value)) return [unboxed(value)];
  if (value instanceof Hash) return [...value.values()].flatMap(stringsIn);
  return Array.isArray(value) ? flatten(value).flatMap(stringsIn) : [];
}
