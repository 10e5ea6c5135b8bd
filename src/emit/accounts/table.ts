import { fail } from '../skip.js';
import type { TreeWorkspace } from '../workspace.js';

export type Row<Column extends string> = Readonly<Record<Column | 'name', string>>;

/** One of the files of accounts, with a line of fields for each name. Lines that are not changed stay as they are. */
export class Table<Column extends string> {
  private text: string | undefined = undefined;
  /** The text is of our own making, so it ends its last line. */
  private isTidy = false;
  private lines: string[] = [];
  private parsed: Row<Column>[] = [];

  constructor(
    private readonly workspace: TreeWorkspace,
    private readonly path: string,
    private readonly columns: readonly Column[],
  ) {}

  get exists(): boolean {
    return this.workspace.inspect(this.path, true) !== undefined;
  }

  get rows(): readonly Row<Column>[] {
    const text = this.workspace.inspect(this.path, true)?.text() ?? '';
    if (text !== this.text) {
      this.text = text;
      this.isTidy = false;
      this.lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
      this.parsed = this.lines.map((line) => this.parse(line));
    }
    return this.parsed;
  }

  find(name: string): Row<Column> | undefined {
    return this.rows.find((row) => row.name === name);
  }

  /** The entries that NIS fills in stay last. */
  add(row: Partial<Row<Column>>): void {
    this.splice(this.rows.findLastIndex(({ name }) => !/^[+-]/.test(name)) + 1, 0, [row]);
  }

  /** A field that is undefined stays. */
  update(name: string, changes: Partial<Record<Column, string | undefined>>): void {
    const at = this.rows.findIndex((row) => row.name === name);
    const given = Object.entries(changes).filter(
      ([column, value]) => value !== undefined && value !== this.rows[at]?.[column as Column],
    );
    if (at >= 0 && given.length > 0) this.splice(at, 1, [{ ...this.rows[at], ...Object.fromEntries(given) }]);
  }

  remove(name: string): void {
    for (let row = this.find(name); row; row = this.find(name)) this.splice(this.rows.indexOf(row), 1, []);
  }

  private parse(line: string): Row<Column> {
    const [name, ...fields] = line.split(':');
    return Object.fromEntries([['name', name], ...this.columns.map((column, at) => [column, fields[at] ?? ''])]);
  }

  private splice(at: number, count: number, rows: readonly Partial<Row<Column>>[]): void {
    const lines = rows.map((row) =>
      [row.name, ...this.columns.map((column) => row[column])].map(checkedField).join(':'),
    );
    const isAppended = at === this.lines.length && this.isTidy;
    this.lines.splice(at, count, ...lines);
    this.parsed = this.parsed.toSpliced(at, count, ...lines.map((line) => this.parse(line)));
    this.text = isAppended ? `${this.text}${lines[0]}\n` : [...this.lines, ''].join('\n');
    this.isTidy = true;
    this.workspace.edit(this.path, this.text);
  }
}

export function checkedField(text = ''): string {
  return /[:\n\0]/.test(text) ? fail("A field of an account cannot hold ':' or a line break") : text;
}
