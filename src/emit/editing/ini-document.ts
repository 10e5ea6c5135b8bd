import { escapeRegex } from '../../text/regex.js';
import { splitLines } from '../../text/trimming.js';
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

  get(sectionName: string, name: string): string | undefined {
    const line = this.section(sectionName)?.lines.findLast((one) => this.sets(one, name));
    return line && this.setting.exec(line)?.[4];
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
  set(sectionName: string, name: string, value: string): void {
    const section = this.section(sectionName) ?? this.addSection(sectionName);
    const { lines } = section;
    if (this.get(sectionName, name) !== undefined) {
      const withValue = (line: string): string => (this.setting.exec(line) ?? []).slice(1, 4).join('') + value;
      section.lines = lines.map((line) => (this.sets(line, name) ? withValue(line) : line));
      return;
    }
    const added = [this.indentOf(section) + name + this.style.separator + value];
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

  /** A heading with no line below it goes too. */
  remove(sectionName: string, name: string): void {
    const section = this.section(sectionName);
    if (!section) return;
    section.lines = section.lines.filter((line) => !this.sets(line, name));
    if (section !== this.sections[0] && section.lines.length === 1)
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
