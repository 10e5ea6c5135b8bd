import { attributesOfTarget, RecordFiles, type RecordFormat } from '../editing/record-files.js';
import type { TypeEmitter } from '../emitter.js';
import { fail } from '../skip.js';

const USUAL_PATH = '/etc/aliases';

function listOf(recipients: readonly string[]): string {
  return recipients.map((recipient) => (/[^-+\w@.]/.test(recipient) ? `"${recipient}"` : recipient)).join(',');
}

export const ALIASES: RecordFormat = {
  parse(line) {
    const [, name, file, list] = /^([^#:][^:]*):\s*(?::\s*include\s*:(.*)|(.*))$/.exec(line) ?? [];
    if (name === undefined) return undefined;
    if (file !== undefined) return { name: name.trim(), goal: `:include: ${file.trim()}` };
    const recipients = list.match(/(?:"[^"]*"|[^,])+/g) ?? [];
    return { name: name.trim(), goal: listOf(recipients.map((one) => one.trim().replace(/^['"]|['"]$/g, ''))) };
  },
  format: ({ name, goal }) => `${name}: ${goal ?? fail('recipient or file is a required attribute')}`,
  keyOf: ({ name }) => name,
};

export function mailaliasEmitter(): TypeEmitter {
  const files = new RecordFiles(ALIASES);
  return {
    type: 'mailalias',
    emit(resource, workspace) {
      const file = resource.text('file');
      const goal = resource.has('recipient') ? listOf(resource.texts('recipient')) : file && `:include: ${file}`;
      const path = resource.text('target') ?? USUAL_PATH;
      files.apply(
        resource,
        workspace,
        path,
        { name: resource.name, goal },
        attributesOfTarget(path, USUAL_PATH, workspace),
      );
    },
  };
}
