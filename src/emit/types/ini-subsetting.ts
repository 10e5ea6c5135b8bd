import type { IniDialect } from '../editing/ini-dialect.js';
import { IniDocument } from '../editing/ini-document.js';
import type { DeclaredResource, TypeEmitter } from '../emitter.js';
import { fail } from '../skip.js';

export const iniSubsettingEmitter = (dialect: () => IniDialect): TypeEmitter => ({
  type: 'ini_subsetting',
  emit(resource, workspace) {
    const required = (name: string): string => resource.text(name) ?? fail(`${name} is a required attribute`);
    const [path, setting, section] = [required('path'), required('setting'), resource.text('section') ?? ''];
    const style = { separator: resource.text('key_val_separator') ?? ' = ' };
    const document = new IniDocument(workspace.read(path) ?? '', style, dialect());
    const values = document.valuesOf(section, setting);
    const current = values.at(document.takesLists(values.length) ? 0 : -1) ?? '';
    const quoted = /^(["'])(.*)\1$/s.exec(current);
    const quote = quoted?.[1] ?? resource.text('quote_char') ?? '';
    const separator = resource.text('subsetting_separator') ?? ' ';
    const items = [...separator]
      .reduce((parts, character) => parts.flatMap((part) => part.split(character)), [quoted?.[2] ?? current])
      .filter(Boolean)
      .map((item) => item.trim());
    const edited = editItems(items, required('subsetting'), resource);
    if (edited.length === items.length && edited.every((item, at) => item === items[at])) return;
    const value = quote + edited.join(separator) + quote;
    // The module reads `delete_if_empty` as true whatever it says.
    if (value === '') document.remove(section, setting);
    else document.set(section, setting, [value]);
    document.assertSectionsDiffer();
    workspace.edit(path, String(document));
  },
});

function editItems(items: readonly string[], name: string, resource: DeclaredResource): readonly string[] {
  const assignment = resource.text('subsetting_key_val_separator') ?? '';
  const isNamed = (item: string, wanted: string): boolean =>
    resource.flag('use_exact_match') ? item === wanted : item.startsWith(wanted + assignment);
  if (resource.text('ensure') === 'absent') return items.filter((item) => !isNamed(item, name));
  const wanted = name + assignment + (resource.text('value') ?? '');
  if (items.some((item) => isNamed(item, name)))
    return resource.has('value') ? items.map((item) => (isNamed(item, name) ? wanted : item)) : items;
  const anchor = resource.text('insert_value') ?? '';
  const found = items.findIndex((item) => isNamed(item, anchor));
  const index = Number.parseInt(anchor, 10) || 0;
  const positions = new Map([
    ['start', 0],
    ['before', found < 0 ? items.length : found],
    ['after', found < 0 ? items.length : found + 1],
    ['index', index < 0 ? items.length + 1 + index : index],
  ]);
  return items.toSpliced(positions.get(resource.text('insert_type') ?? 'end') ?? items.length, 0, wanted);
}
