import { escapeRegex } from '../../text/regex.js';
import { splitLines } from '../../text/trimming.js';
import { Skip } from '../skip.js';
import { type IniDialect, UNKNOWN_DIALECT } from './ini-dialect.js';
import { joinLines } from './lines.js';

export interface IniStyle {
  readonly separator: string;
  readonly sectionPrefix?: string | undefined;
  readonly sectionSuffix?: string | undefined;
  readonly indentCharacter?: string | undefined;
  readonly indentWidth?: number | undefined;
  /** OpenStack's own writer puts no blank line before a new section. */
  readonly isDense?: boolean | undefined;
}

interface Section {
  readonly name: string;
  /** With the heading first, but in the nameless section at the top. */
  lines: string[];
}

const isBlank = (line: string): boolean => line.trim() === '';

/** An INI file, edited with the layout that the inifile module would leave. */
export class IniDocument {
  private readonly sections: Section[] = [{ name: '', lines: [] }];
  private readonly setting: RegExp;
  private readonly commentedSetting: RegExp;

  constructor(
    text: string,
    private readonly style: IniStyle,
    private readonly dialect: IniDialect = UNKNOWN_DIALECT,
  ) {
    const { separator, sectionPrefix = '[', sectionSuffix = ']' } = style;
    const mark = escapeRegex(separator.trim() || ' ');
    const nameAndValue = `[^\\s${mark}])(\\s*${mark}[ \\t]*)([^\\n]*)`;
    this.setting = new RegExp(`^(\\s*)([^#;\\s]|[^#;\\s].*?${nameAndValue}`);
    this.commentedSetting = new RegExp(`^(\\s*)[#;]+\\s*(.*?${nameAndValue}`);
    const heading = new RegExp(`^\\s*${escapeRegex(sectionPrefix)}(.*)${escapeRegex(sectionSuffix)}\\s*$`);
    for (const line of splitLines(text)) {
      const name = heading.exec(line)?.[1];
      if (name === undefined) this.sections[this.sections.length - 1].lines.push(line);
      else this.sections.push({ name, lines: [line] });
    }
  }

  hasSection(name: string): boolean {
    return this.section(name) !== undefined;
  }

  valuesOf(sectionName: string, name: string): string[] {
    const lines = this.section(sectionName)?.lines.filter((line) => this.sets(line, name)) ?? [];
    return lines.map((line) => this.setting.exec(line)?.[4] ?? '');
  }

  /** Skips the resource where a key has several values, and it is not known what inifile makes of those. */
  takesLists(...counts: number[]): boolean {
    const { takesLists } = this.dialect;
    if (takesLists === undefined && counts.some((count) => count > 1))
      throw new Skip(
        'unsupported',
        'Releases of inifile differ on a key with several values, and none is on the module path',
      );
    return takesLists ?? false;
  }

  /** inifile writes the last section of a name in the place of each. */
  assertSectionsDiffer(): void {
    if (new Set(this.sections.map(({ name }) => name)).size < this.sections.length)
      throw new Skip('unsupported', 'The file has two sections of one name, of which inifile would lose the first');
  }

  addSection(name: string): Section {
    const { sectionPrefix = '[', sectionSuffix = ']' } = this.style;
    const section = { name, lines: [sectionPrefix + name + sectionSuffix] };
    const last = this.sections[this.sections.length - 1];
    if (last.lines.length > 0 && !this.style.isDense) last.lines.push('');
    this.sections.push(section);
    return section;
  }

  /** A new setting goes below a comment that sets it, or else before the blank lines that end its section. */
  set(sectionName: string, name: string, values: readonly string[]): void {
    const section = this.section(sectionName) ?? this.addSection(sectionName);
    const { lines } = section;
    const last = lines.findLastIndex((line) => this.sets(line, name));
    if (last >= 0) {
      section.lines = lines.flatMap((line, at) => {
        if (!this.sets(line, name)) return line;
        const start = (this.setting.exec(line) ?? []).slice(1, 4).join('');
        return at === last || !this.dialect.takesLists ? values.map((value) => start + value) : [];
      });
      return;
    }
    const added = values.map((value) => this.indentOf(section) + name + this.style.separator + value);
    if (lines.length === 0 && this.sections.length > 1) added.push('');
    const comment = this.commentOn(section, name);
    lines.splice((comment < 0 ? lines.findLastIndex((line) => !isBlank(line)) : comment) + 1, 0, ...added);
  }

  /** One line for each value, as in OpenStack's files. */
  setAll(sectionName: string, name: string, values: readonly string[]): void {
    const section = this.section(sectionName) ?? this.addSection(sectionName);
    const first = section.lines.findIndex((line) => this.sets(line, name));
    const comment = this.commentOn(section, name);
    const added = values.map((value) => this.indentOf(section) + name + this.style.separator + value);
    section.lines = section.lines.filter((line) => !this.sets(line, name));
    section.lines.splice(first >= 0 ? first : comment >= 0 ? comment + 1 : section.lines.length, 0, ...added);
  }

  remove(sectionName: string, name: string): void {
    const section = this.section(sectionName);
    if (!section) return;
    const { takesLists, dropsHeading } = this.dialect;
    const places = section.lines.flatMap((line, at) => (this.sets(line, name) ? at : []));
    // Without lists, inifile steps over the line after one that it removes, and miscounts where it removes two.
    if (!takesLists && places.some((at) => at > places[0] + 1))
      throw new Skip(
        'unsupported',
        `The file has '${name}' several times, and this inifile garbles it in removing them`,
      );
    section.lines = section.lines.filter((_, at) => !(takesLists ? places.includes(at) : at === places[0]));
    const rest = section.lines.slice(1).filter((line) => dropsHeading !== 'blank' || line !== '\n');
    if (section !== this.sections[0] && rest.length === 0 && dropsHeading !== 'never')
      this.sections.splice(this.sections.indexOf(section), 1);
  }

  toString(): string {
    return joinLines(this.sections.flatMap(({ lines }) => lines));
  }

  private section(name: string): Section | undefined {
    return this.sections.findLast((section) => section.name === name);
  }

  private sets(line: string, name: string): boolean {
    return line.includes(name) && this.setting.exec(line)?.[2] === name;
  }

  private commentOn({ lines }: Section, name: string): number {
    return lines.findIndex((line) => line.includes(name) && this.commentedSetting.exec(line)?.[2] === name);
  }

  private indentOf({ lines }: Section): string {
    const { indentCharacter = ' ', indentWidth } = this.style;
    const widths = lines.flatMap((line) => this.setting.exec(line)?.[1].length ?? []);
    return indentCharacter.repeat(indentWidth ?? (widths.length > 0 ? widths.reduce((a, b) => Math.min(a, b)) : 0));
  }
}
