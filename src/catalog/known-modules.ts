// What pupc knows of particular modules beyond their own code: the parts of them that run only on an agent.

interface KnownType {
  readonly module: string;
  /** On the agent it becomes a `File` at its `path`, or it is a piece of such a file and does nothing by itself. */
  readonly role?: 'file' | 'fragment';
  /** It requires the `File` that its `path` names, or that of the folder around it. */
  readonly requires?: 'path' | 'folder';
  /** The parameters that say what it edits. Its name is then only a label. */
  readonly subject?: readonly string[];
}

const KNOWN_TYPES: ReadonlyMap<string | undefined, KnownType> = new Map([
  ['Concat_file', { module: 'concat', role: 'file' }],
  ['Concat_fragment', { module: 'concat', role: 'fragment' }],
  ['File_line', { module: 'stdlib', requires: 'path', subject: ['path', 'line'] }],
  ['Ini_setting', { module: 'inifile', requires: 'folder', subject: ['path', 'setting'] }],
  ['Anchor', { module: 'stdlib' }],
]);

/** What a provider of INI settings does for the providers that inherit from it. */
export interface IniProvider {
  /** It takes the section and the setting from the resource's name, so that its children need not. */
  readonly splitsName: boolean;
  /** Certain values mean that the setting is absent, or is left as it is. */
  readonly hasMarkers: boolean;
  /** A list gives a line for each value. */
  readonly takesLists: boolean;
}

/** Those of inifile and of OpenStack's openstacklib, by type and provider. */
export const INI_PROVIDERS: ReadonlyMap<string, IniProvider> = new Map([
  ['ini_setting/ruby', { splitsName: false, hasMarkers: false, takesLists: false }],
  ['openstack_config/ini_setting', { splitsName: true, hasMarkers: true, takesLists: false }],
  ['openstack_config/ruby', { splitsName: true, hasMarkers: true, takesLists: true }],
]);

/** The Ruby that the children of those providers, and their types, copy from each other. */
export const INI_IDIOMS = {
  section: "def section; resource[:name].split('/', 2).first; end",
  setting: "def setting; resource[:name].split('/', 2).last; end",
  filePath: 'def file_path; self.class.file_path; end',
  capitalizing: 'value.capitalize! if value =~ /^(true|false)$/i',
} as const;

/** OpenStack's value for a setting that is to be left as it is. */
export const IMMUTABLE_MARKER = '<_IMMUTABLE_>';

export function knownType(type: string | undefined): KnownType | undefined {
  return KNOWN_TYPES.get(type);
}

/** Whether a resource of this type is a whole file on the agent. */
export function isFileType(type: string): boolean {
  return type === 'File' || isJoinedType(type);
}

/** Whether its content is joined from fragments. */
export function isJoinedType(type: string | undefined): boolean {
  return knownType(type)?.role === 'file';
}

export function isFragmentType(type: string | undefined): boolean {
  return knownType(type)?.role === 'fragment';
}
