import { keyTypeOf } from '../editing/key-types.js';
import { RecordFiles, type RecordFormat } from '../editing/record-files.js';
import type { DeclaredResource, TypeEmitter } from '../emitter.js';
import { fail } from '../skip.js';

export const KNOWN_HOSTS: RecordFormat = {
  parse(line) {
    const [, name, aliases, type, key] = /^([^#\s,]+),?(\S*)\s+(\S+)\s+(.+)$/.exec(line) ?? [];
    return name === undefined ? undefined : { name, aliases, type, key: key.trim().replace(/\s+/g, ' ') };
  },
  format: ({ name, aliases, type, key }) =>
    `${aliases ? `${name},${aliases}` : name} ${type ?? fail("Field 'type' is required")} ${key ?? fail("Field 'key' is required")}`,
  keyOf: ({ name, type }) => `${name}@${type}`,
};

function identityOf(resource: DeclaredResource): { name: string; type: string | undefined } {
  const [, name, type] = /^([^@]*)(?:@(.*))?$/s.exec(resource.title) ?? [];
  return { name: resource.text('name') ?? name, type: keyTypeOf(resource.text('type') ?? type) };
}

export const keyOfSshkey = (resource: DeclaredResource): string | undefined => KNOWN_HOSTS.keyOf(identityOf(resource));

export function sshkeyEmitter(): TypeEmitter {
  const files = new RecordFiles(KNOWN_HOSTS);
  return {
    type: 'sshkey',
    emit(resource, workspace) {
      const { name, type } = identityOf(resource);
      const aliases = resource.texts('host_aliases');
      if ([name, ...aliases].some((word) => /[\s,]/.test(word)))
        fail('A name or alias cannot include whitespace or a comma');
      files.apply(resource, workspace, resource.text('target') ?? '/etc/ssh/ssh_known_hosts', {
        name,
        aliases: resource.has('host_aliases') ? aliases.join(',') : undefined,
        type,
        key: resource.text('key'),
      });
    },
  };
}
