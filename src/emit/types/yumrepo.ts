import { basename } from '../../base/paths.js';
import { splitLines } from '../../text/trimming.js';
import type { DeclaredResource, TypeEmitter, Workspace } from '../emitter.js';
import { FILE_MODE } from '../modes.js';

const FOLDER = '/etc/yum.repos.d';

/** In the order in which Puppet writes them. A `?` marks a boolean, which is capitalised. */
const PROPERTIES =
  `descr mirrorlist baseurl enabled? gpgcheck? payload_gpgcheck? repo_gpgcheck? gpgkey mirrorlist_expire
  include exclude gpgcakey includepkgs enablegroups? module_hotfixes? failovermethod keepalive? retries http_caching
  timeout metadata_expire protect? priority minrate throttle bandwidth cost proxy proxy_username proxy_password
  s3_enabled? sslcacert sslverify? sslclientcert sslclientkey metalink skip_if_unavailable? assumeyes?
  deltarpm_percentage deltarpm_metadata_percentage username password`.split(/\s+/);

export const YUMREPO: TypeEmitter = {
  type: 'yumrepo',
  emit(resource, workspace) {
    const heading = `[${resource.name}]`;
    const path = pathOf(resource, heading, workspace);
    const text = workspace.read(path) ?? '';
    const sections = text.split(/^(?=\[[^\]]+\])/m).filter(Boolean);
    const at = sections.findIndex((section) => section.startsWith(heading));
    if (resource.text('ensure') === 'absent') {
      if (at < 0) return;
      sections.splice(at, 1);
    } else sections[at < 0 ? sections.length : at] = withProperties(sections[at] ?? `${heading}\n`, resource);
    if (!sections.some((section) => section.startsWith('['))) workspace.remove(path);
    else if (text === '') workspace.write(path, sections.join(''), { mode: FILE_MODE });
    else if (sections.join('') !== text) workspace.edit(path, sections.map(tidied).join(''), { mode: FILE_MODE });
  },
};

function pathOf(resource: DeclaredResource, heading: string, workspace: Workspace): string {
  const target = resource.text('target') ?? 'absent';
  if (target !== 'absent') return `${FOLDER}/${basename(target, '.repo')}.repo`;
  const holder = (workspace.inspect(FOLDER, true)?.children() ?? []).find(
    ([name, { kind }]) =>
      kind === 'file' && name.endsWith('.repo') && `\n${workspace.read(`${FOLDER}/${name}`)}`.includes(`\n${heading}`),
  );
  return `${FOLDER}/${holder?.[0] ?? `${resource.name}.repo`}`;
}

/** Puppet writes every setting of a file that it changes without spaces round the `=`. */
function tidied(section: string): string {
  return section.replace(/^([^\s=#;[]+)[ \t]*=[ \t]*/gm, '$1=');
}

function withProperties(section: string, resource: DeclaredResource): string {
  const entries: string[] = [];
  for (const line of splitLines(section.endsWith('\n') ? section : `${section}\n`)) {
    if (/^[ \t]+\S/.test(line)) entries[entries.length - 1] += line;
    else entries.push(line);
  }
  for (const property of PROPERTIES) {
    const name = property.replace('?', '');
    const given = resource.text(name);
    if (given === undefined) continue;
    const key = name === 'descr' ? 'name' : name;
    const value = name === property ? given : given.charAt(0).toUpperCase() + given.slice(1).toLowerCase();
    const entry = given === 'absent' ? '' : `${key}=${value}\n`;
    const at = entries.findIndex((one) => tidied(one).startsWith(`${key}=`));
    if (at < 0) entries.push(entry);
    else if (tidied(entries[at]) !== entry) entries[at] = entry;
  }
  return entries.join('');
}
