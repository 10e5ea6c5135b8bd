// Types such as nova_config, whose provider takes all from inifile's or openstacklib's but for a fixed path.
// Providers are never run, so one is accepted only where every line of it is known.
import type { Environment } from '../../environment/environment.js';
import { IniDocument } from '../editing/ini-document.js';
import type { DeclaredResource, TypeEmitter, Workspace } from '../emitter.js';
import { changeIniFile } from './ini-setting.js';

/** What a provider that others inherit from does. */
interface Parent {
  /** It takes the section and the setting from the resource's name, so that its children need not. */
  readonly splitsName: boolean;
  /** Certain values mean that the setting is absent, or is left as it is. */
  readonly hasMarkers: boolean;
  /** A list gives a line for each value. */
  readonly takesLists: boolean;
}

const PARENTS: ReadonlyMap<string, Parent> = new Map([
  ['ini_setting/ruby', { splitsName: false, hasMarkers: false, takesLists: false }],
  ['openstack_config/ini_setting', { splitsName: true, hasMarkers: true, takesLists: false }],
  ['openstack_config/ruby', { splitsName: true, hasMarkers: true, takesLists: true }],
]);

interface IniType extends Parent {
  readonly path: string;
  readonly separator: string;
  readonly capitalizesBooleans: boolean;
  readonly absentValue: string | undefined;
}

const PARENT =
  /^Puppet::Type\.type\(:\w+\)\.provide\( ?:\w+, (?::parent =>|parent:) Puppet::Type\.type\(:(\w+)\)\.provider\(:(\w+)\),? ?\) do (.*)end$/;

const SECTION = "def section resource[:name].split('/', 2).first end ";
const SETTING = "def setting resource[:name].split('/', 2).last end ";
const FILE_PATH = 'def file_path self.class.file_path end ';
const FIXED_PATH = /def self\.file_path '([^'\\#]+)' end /;
const FIXED_SEPARATOR = /def separator '([^'\\#]+)' end /;

function codeOf(ruby: string): string {
  return ruby
    .replace(/^\s*#.*/gm, '')
    .replace(/\s+/g, ' ')
    .replaceAll('"', "'")
    .trim();
}

function recognise(provider: string, definition: string): IniType | undefined {
  const [, parentType, parentName, body = ''] = PARENT.exec(provider) ?? [];
  const parent = PARENTS.get(`${parentType}/${parentName}`);
  const path = FIXED_PATH.exec(body)?.[1];
  const unknown = [SECTION, SETTING, FILE_PATH, FIXED_PATH, FIXED_SEPARATOR].reduce<string>(
    (rest, known) => rest.replace(known, ''),
    body,
  );
  const splitsName = parent?.splitsName || (body.includes(SECTION) && body.includes(SETTING));
  if (!parent || path === undefined || unknown !== '' || !splitsName) return undefined;
  const defaultOf = (name: string): string | undefined =>
    new RegExp(`newparam\\(:${name}\\) do (?:desc '.*?' )?defaultto[( ]'([^']*)'`).exec(definition)?.[1];
  return {
    ...parent,
    path,
    separator: FIXED_SEPARATOR.exec(body)?.[1] ?? defaultOf('key_val_separator') ?? '=',

    capitalizesBooleans: definition.includes('value.capitalize! if value =~ /^(true|false)$/i'),
    absentValue: defaultOf('ensure_absent_val'),
  };
}

export function discoverIniType(type: string, { modules, files }: Environment): TypeEmitter | undefined {
  if (!/^\w+$/.test(type)) return undefined;
  const definitionPath = `lib/puppet/type/${type}.rb`;
  const module = modules.find((one) => one.find(definitionPath));
  const folder = module?.find(`lib/puppet/provider/${type}`);
  const providers = (folder && files.list(folder)) || [];
  if (!module || providers.length !== 1) return undefined;
  const read = (path: string): string => codeOf(files.readText(path) ?? '');
  const ini = recognise(read(`${folder}/${providers[0]}`), read(`${module.directory}/${definitionPath}`));
  return ini && { type, emit: (resource, workspace) => emitSetting(ini, resource, workspace) };
}

function emitSetting(ini: IniType, resource: DeclaredResource, workspace: Workspace): void {
  const { path } = ini;
  const [, section, setting = section] = /^([^/]*)(?:\/(.*))?$/s.exec(resource.name) ?? [];
  const values = resource.texts('value').map((text) => {
    const value = text.trim();
    const isBoolean = ini.capitalizesBooleans && /^(true|false)$/i.test(value);
    return isBoolean ? value[0].toUpperCase() + value.slice(1).toLowerCase() : value;
  });
  const says = (word: string | undefined): boolean => ini.hasMarkers && values.length === 1 && values[0] === word;
  if (says('<_IMMUTABLE_>')) return;
  const isAbsent = resource.text('ensure') === 'absent' || says(resource.text('ensure_absent_val') ?? ini.absentValue);
  if (!ini.takesLists) {
    const style = { separator: resource.text('key_val_separator') ?? ini.separator };
    changeIniFile({ path, style, section, setting, value: values[0], isAbsent, mayAddSection: true }, workspace);
    return;
  }
  const document = new IniDocument(workspace.read(path) ?? '', { separator: '=', isDense: true });
  if (isAbsent && document.get(section, setting) === undefined) return;
  document.setAll(section, setting, isAbsent ? [] : values);
  workspace.edit(path, String(document));
}
