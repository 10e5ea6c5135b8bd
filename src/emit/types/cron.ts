import type { Accounts } from '../accounts/accounts.js';
import { HEADER_START, RecordFiles, type RecordFormat } from '../editing/record-files.js';
import type { DeclaredResource, TypeEmitter } from '../emitter.js';
import { fail } from '../skip.js';

const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const TIME_FIELDS: readonly [name: string, lowest: number, highest: number, words?: string[]][] = [
  ['minute', 0, 59],
  ['hour', 0, 23],
  ['monthday', 1, 31],
  ['month', 1, 12, MONTHS],
  ['weekday', 0, 7, WEEKDAYS],
];
const NAMED_JOB = /^# Puppet Name: (.+)\n((?:\s*\w+\s*=.*\n)*)(@\w+|(?:\S+\s+){4}\S+)\s+(.+)$/;

const CRONTAB: RecordFormat = {
  header: `${HEADER_START} by puppet.
# HEADER: While it can still be managed manually, it is definitely not recommended.
# HEADER: Note particularly that the comments starting with 'Puppet Name' should
# HEADER: not be deleted, as doing so could cause duplicate cron jobs.
`,
  split: (text) => text.match(/^# Puppet Name: .+\n(?:\s*\w+\s*=.*\n)*.*|^.*/gm) ?? [],
  parse(text) {
    const [, name, environment, schedule, command] = NAMED_JOB.exec(text) ?? [];
    return name === undefined ? undefined : { name, environment, schedule, command };
  },
  format: ({ name, environment = '', schedule, command }) =>
    `# Puppet Name: ${name}\n${environment}${schedule} ${command ?? fail('no command specified, cannot create')}`,
  keyOf: ({ name }) => name,
};

function spoolOf(family: string): string {
  if (['Debian', 'HP-UX', 'Solaris'].includes(family)) return '/var/spool/cron/crontabs';
  if (family.includes('BSD')) return '/var/cron/tabs';
  return family === 'Darwin' ? '/usr/lib/cron/tabs' : '/var/spool/cron';
}

function scheduleOf(resource: DeclaredResource): string {
  const times = TIME_FIELDS.map(([name, lowest, highest, words = []]) => {
    const values = resource.texts(name).map((value) => {
      if (value === 'absent') return '*';
      if (/^(\*|\d+-\d+)(\/\d+)?$/.test(value)) return value;
      if (/^\d+$/.test(value) && Number(value) >= lowest && Number(value) <= highest) return value;
      const index = words.findIndex((word) => [word, word.slice(0, 3)].includes(value.toLowerCase()));
      return index < 0 ? fail(`${value} is not a valid ${name}`) : String(index + lowest);
    });
    return values.join(',') || '*';
  });
  const special = resource.text('special') ?? 'absent';
  if (special === 'absent') return times.join(' ');
  if (times.some((time) => time !== '*')) fail('A cron cannot specify both a special schedule and a time');
  return `@${special}`;
}

export function cronEmitter(accounts: Accounts | undefined): TypeEmitter {
  const files = new RecordFiles(CRONTAB);
  return {
    type: 'cron',
    emit(resource, workspace) {
      const { family } = workspace.platform;
      const owner = resource.text('user') ?? resource.text('target') ?? 'root';
      if (!/^[^./][^/]*$/.test(owner)) fail(`'${owner}' is not the name of a user`);
      const path = `${spoolOf(family)}/${owner}`;
      const hasOwnGroup = accounts ? accounts.groups.find('crontab') : family === 'Debian';
      const attributes = { mode: 0o600, owner, group: hasOwnGroup ? 'crontab' : 'root' };
      const environment = resource.texts('environment').filter((line) => line !== 'absent');
      const fields = {
        name: resource.name,
        environment: environment.map((line) => `${line}\n`).join(''),
        schedule: scheduleOf(resource),
        command: resource.text('command')?.trim(),
      };
      files.apply(resource, workspace, path, fields, attributes);
    },
  };
}
