import { attributesOfTarget, RecordFiles, type RecordFormat } from '../editing/record-files.js';
import type { TypeEmitter } from '../emitter.js';
import { fail } from '../skip.js';

const HOSTS_FILES: ReadonlyMap<string, string> = new Map([
  ['Solaris', '/etc/inet/hosts'],
  ['windows', 'C:/Windows/System32/drivers/etc/hosts'],
]);

export const HOSTS: RecordFormat = {
  parse(line) {
    const [, ip, name, aliases, comment] = /^([0-9a-f:]\S+)\s+([^#\s+]\S+)([^#]*)(?:#\s*(.*))?$/.exec(line) ?? [];
    return ip === undefined ? undefined : { ip, name, aliases: aliases.trim().replace(/\s+/g, ' '), comment };
  },
  format: ({ ip, name, aliases, comment }) =>
    [ip ?? fail('ip is a required attribute for hosts'), name, aliases, comment && `# ${comment}`]
      .filter(Boolean)
      .join('\t'),
  keyOf: ({ name }) => name,
};

export function hostEmitter(): TypeEmitter {
  const files = new RecordFiles(HOSTS);
  return {
    type: 'host',
    emit(resource, workspace) {
      const [name, ip, comment] = [resource.name, resource.text('ip'), resource.text('comment')];
      const aliases = resource.texts('host_aliases');
      if ([name, ip ?? '', ...aliases].some((word) => /\s/.test(word)))
        fail('A host name or address cannot include whitespace');
      if (/[\r\n]/.test(comment ?? '')) fail('Comment cannot include newline');
      const usualPath = HOSTS_FILES.get(workspace.platform.family) ?? '/etc/hosts';
      const path = resource.text('target') ?? usualPath;
      const fields = { name, ip, comment, aliases: resource.has('host_aliases') ? aliases.join(' ') : undefined };
      files.apply(resource, workspace, path, fields, attributesOfTarget(path, usualPath, workspace));
    },
  };
}
