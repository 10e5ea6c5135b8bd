// Types such as nova_config, whose provider takes all from inifile's or openstacklib's but for a fixed path.

import { IMMUTABLE_MARKER } from '../../catalog/known-modules.js';
import type { Environment } from '../../environment/environment.js';
import { type IniDialect, iniDialectOf } from '../editing/ini-dialect.js';
import { IniDocument } from '../editing/ini-document.js';
import type { DeclaredResource, TypeEmitter, Workspace } from '../emitter.js';
import { type IniType, recogniseIniType } from './ini-providers.js';
import { changeIniFile } from './ini-setting.js';

export function discoverIniType(type: string, environment: Environment): TypeEmitter | undefined {
  const { modules, files } = environment;
  if (!/^\w+$/.test(type)) return undefined;
  const definitionPath = `lib/puppet/type/${type}.rb`;
  const module = modules.find((one) => one.find(definitionPath));
  const folder = module?.find(`lib/puppet/provider/${type}`);
  const providers = (folder && files.list(folder)) || [];
  if (!module || providers.length !== 1) return undefined;
  const read = (path: string): string => files.readText(path) ?? '';
  const ini = recogniseIniType(read(`${folder}/${providers[0]}`), read(`${module.directory}/${definitionPath}`));
  if (!ini) return undefined;
  const dialect = iniDialectOf(environment);
  return { type, emit: (resource, workspace) => emitSetting(ini, dialect, resource, workspace) };
}

function emitSetting(ini: IniType, dialect: IniDialect, resource: DeclaredResource, workspace: Workspace): void {
  const { path } = ini;
  const [, section, setting = section] = /^([^/]*)(?:\/(.*))?$/s.exec(resource.name) ?? [];
  const values = resource.texts('value').map((text) => {
    const value = text.trim();
    const isBoolean = ini.capitalizesBooleans && /^(true|false)$/i.test(value);
    return isBoolean ? value[0].toUpperCase() + value.slice(1).toLowerCase() : value;
  });
  const says = (word: string | undefined): boolean => ini.hasMarkers && values.length === 1 && values[0] === word;
  if (says(IMMUTABLE_MARKER)) return;
  const isAbsent = resource.text('ensure') === 'absent' || says(resource.text('ensure_absent_val') ?? ini.absentValue);
  if (!ini.takesLists) {
    const style = { separator: resource.text('key_val_separator') ?? ini.separator };
    changeIniFile(
      { path, style, section, setting, values: values.slice(0, 1), isAbsent, mayAddSection: true },
      dialect,
      workspace,
    );
    return;
  }
  const document = new IniDocument(workspace.read(path) ?? '', { separator: '=', isDense: true });
  if (isAbsent && document.valuesOf(section, setting).length === 0) return;
  document.setAll(section, setting, isAbsent ? [] : values);
  workspace.edit(path, String(document));
}
