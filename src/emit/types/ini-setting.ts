import type { IniDialect } from '../editing/ini-dialect.js';
import { IniDocument, type IniStyle } from '../editing/ini-document.js';
import type { DeclaredResource, TypeEmitter, Workspace } from '../emitter.js';
import { fail } from '../skip.js';

const WIDEST_INDENT = 1000;

export interface IniChange {
  readonly path: string;
  readonly style: IniStyle;
  readonly section: string;
  readonly setting: string | undefined;
  readonly values: readonly string[];
  readonly isAbsent: boolean;
  readonly mayAddSection: boolean;
}

export function changeIniFile(change: IniChange, dialect: IniDialect, workspace: Workspace): void {
  const { path, section, setting } = change;
  const text = workspace.read(path);
  if (text === undefined && !change.mayAddSection)
    workspace.skip('missing', `It edits ${path}, which nothing before it makes`);
  const document = new IniDocument(text ?? '', change.style, dialect);
  const present = setting === undefined ? [] : document.valuesOf(section, setting);
  const takesLists = document.takesLists(present.length, change.isAbsent ? 0 : change.values.length);
  const [current, values] = takesLists ? [present, change.values] : [present.slice(-1), change.values.slice(0, 1)];
  if (setting === undefined) {
    if (change.isAbsent || document.hasSection(section)) return;
    document.addSection(section);
  } else if (change.isAbsent) {
    if (current.length === 0) return;
    document.remove(section, setting);
  } else {
    if (current.length > 0 && (values.length === 0 || values.join('\n') === current.join('\n'))) return;
    if (!change.mayAddSection && !document.hasSection(section)) return;
    document.set(section, setting, values.length > 0 || takesLists ? values : ['']);
  }
  document.assertSectionsDiffer();
  workspace.edit(path, String(document));
}

function styleOf(resource: DeclaredResource): IniStyle {
  const width = resource.text('indent_width');
  return {
    separator: resource.text('key_val_separator') ?? ' = ',
    sectionPrefix: resource.text('section_prefix'),
    sectionSuffix: resource.text('section_suffix'),
    indentCharacter: resource.text('indent_char'),
    indentWidth: width === undefined ? undefined : Math.min(Number(/^\d*/.exec(width)?.[0]), WIDEST_INDENT),
  };
}

export const iniSettingEmitter = (dialect: () => IniDialect): TypeEmitter => ({
  type: 'ini_setting',
  emit(resource, workspace) {
    if (resource.flag('refreshonly')) workspace.skip('action', 'It acts only when it is refreshed');
    const change = {
      path: resource.text('path') ?? fail('path is a required attribute'),
      style: styleOf(resource),
      section: resource.text('section') ?? '',
      setting: resource.text('setting')?.trim(),
      values: resource.texts('value').map((value) => value.trim()),
      isAbsent: resource.text('ensure') === 'absent',
      mayAddSection: resource.flag('force_new_section_creation', true),
    };
    changeIniFile(change, dialect(), workspace);
  },
});
