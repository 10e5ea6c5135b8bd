import type { Environment } from '../../environment/environment.js';

/** The ways in which the releases of inifile differ. */
export interface IniDialect {
  /** A list gives a line for each value, and a repeated key is a list. Undefined where inifile is not on the path. */
  readonly takesLists: boolean | undefined;
  /** The heading of a section that has lost its last setting goes: where no line is below it, where only blank ones are, or never. */
  readonly dropsHeading: 'empty' | 'blank' | 'never';
}

export const UNKNOWN_DIALECT: IniDialect = { takesLists: undefined, dropsHeading: 'empty' };

/** By the module's code rather than its version, which a fork or a branch does not change. */
export function iniDialectOf({ modules, files }: Pick<Environment, 'modules' | 'files'>): IniDialect {
  const read = (path: string): string => {
    const found = modules.map((module) => module.find(path)).find(Boolean);
    return (found && files.readText(found)?.replace(/^\s*#.*/gm, '')) ?? '';
  };
  const writer = read('lib/puppet/util/ini_file.rb');
  if (writer === '') return UNKNOWN_DIALECT;
  return {
    takesLists: /newproperty\(:value, *:?array_matching/.test(read('lib/puppet/type/ini_setting.rb')),
    dropsHeading: !writer.includes('section.empty?')
      ? 'never'
      : writer.includes('empty_line_count')
        ? 'blank'
        : 'empty',
  };
}
