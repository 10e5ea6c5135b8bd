// One `mod` of a Puppetfile, with the options of r10k and those that g10k and librarian-puppet add.
import { unsupported } from '../base/errors.js';
import type { Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { asText, RHash, RSymbol, type RValue, symbol, toS, truthy, type VM } from '../ruby/index.js';
import type { Surroundings } from './sandbox.js';
import { addressFrom, forgeSource, gitSource, isRange, type ModuleSource, mistake } from './wanted.js';

const REF_OPTIONS = ['version', 'branch', 'tag', 'commit', 'ref'];
const OPTIONS = [
  ...REF_OPTIONS,
  ...['type', 'source', 'git', 'svn', 'local', 'checksum', 'install_path', 'exclude_spec'],
  ...['default_branch', 'default_branch_override', 'link', 'fallback', 'sha256sum', 'use_ssh_agent', 'path'],
];
const UNREACHABLE_OPTION = /^ignore[-_]unreachable$/;
const FOREIGN_TYPES: ReadonlyMap<string, string> = new Map([
  ['svn', 'Subversion'],
  ['github_tarball', "GitHub's tarballs"],
  ['path', 'a :path without :git'],
]);
const OWN_COPY_HINT = 'Put it in place yourself, and declare it with :local => true.';

export class Declaration {
  readonly title: string;
  readonly name: string;
  readonly span: Span | undefined;
  readonly warnings: string[] = [];
  /** What stands between the title and the options. Only librarian-puppet takes several. */
  readonly versions: readonly string[];
  private readonly options = new Map<string, RValue>();

  constructor(
    private readonly vm: VM,
    private readonly surroundings: Surroundings,
    [title, ...rest]: readonly RValue[],
  ) {
    this.span = vm.span;
    this.title = asText(vm, title);
    this.name = /^(?:\w+[-/])?(\w+)$/.exec(this.title)?.[1] ?? '';
    if (!this.name)
      throw mistake(`Module name (${this.title}) must match either 'modulename' or 'owner/modulename'`, this.span);
    const given = rest.at(-1);
    this.versions = rest.filter((one) => one !== null && !(one instanceof RHash)).map((one) => toS(vm, one));
    if (given instanceof RHash) for (const { key, value } of given.entries()) this.options.set(toS(vm, key), value);
    if (this.type === '' && (this.versions.length > 0 || !(given instanceof RHash) || this.options.has('sha256sum')))
      this.options.set('type', symbol('forge'));
    for (const option of [...this.options.keys()].filter((key) => !OPTIONS.includes(key))) {
      const advice = UNREACHABLE_OPTION.test(option) ? 'The module must be there.' : spellingHint(option, OPTIONS);
      this.warn(`:${option} is ignored. ${advice ?? ''}`.trimEnd());
    }
  }

  get type(): string {
    const implied = ['git', 'svn', 'github_tarball'].find((option) => this.options.has(option));
    if (implied) return implied;
    return this.isSet('local') ? 'local' : (this.text('type') ?? (this.options.has('path') ? 'path' : ''));
  }

  get excludesSpec(): boolean {
    const isAsked = !this.options.has('exclude_spec') || truthy(this.options.get('exclude_spec'));
    return isAsked && this.text('install_path') === undefined;
  }

  text(option: string | undefined): string | undefined {
    const value = this.options.get(option ?? '') ?? null;
    return value === null ? undefined : toS(this.vm, value);
  }

  source(): ModuleSource {
    const { title, type, span } = this;
    if (type === 'forge') {
      const version = this.versions.length > 0 ? rangeOfGem(this.versions) : this.text('version');
      if (/^v?\d+(\.\d+)?$|^v/.test(version ?? ''))
        throw mistake(`Module version ${version} is not a valid Forge module version`, span, 'Write it as 1.2.3.');
      const source = forgeSource(title, version === 'present' ? undefined : version, undefined, span);
      if (isRange(source.version))
        this.warn('r10k and g10k refuse a range, so the file is read as by librarian-puppet');
      return { ...source, sha256: this.digest(['sha256sum']) };
    }
    const origin = FOREIGN_TYPES.get(type);
    if (origin) throw unsupported(`pupc does not install from ${origin} (${title})`, { span, hint: OWN_COPY_HINT });
    const address = this.text(this.lastOf(['git', 'source']));
    if (address === undefined || (type !== 'git' && type !== 'tarball')) {
      const hint = "Give a version, :git => URL, :local => true, or type: 'forge', 'git' or 'tarball' with its source.";
      throw mistake(`Module ${title} does not say where it comes from`, span, hint);
    }
    if (this.versions.length > 0)
      throw mistake(`Module ${title} has both a version and a ${type} source`, span, 'Keep one.');
    const url = addressFrom(this.surroundings.directory, address);
    if (type === 'git') return { ...gitSource(url, this.refs(), span), subdir: this.text('path') };
    return { kind: 'tarball', url, sha256: this.digest(['version', 'checksum']) };
  }

  private refs(): string[] {
    const { title, span } = this;
    const option = this.lastOf(REF_OPTIONS);
    const named = REF_OPTIONS.find((one) => this.text(one) !== undefined);
    const value = this.options.get(option ?? '');
    const isLinked = this.isSet('link');
    // The symbol is r10k's. g10k takes the string too.
    const followsControl = isLinked || /^:?control_branch$/.test(this.text(option) ?? '');
    if (named && isLinked) throw mistake(`Module ${title} has both :link and :${named}`, span, 'Keep one.');
    if (named && !followsControl && this.options.has('fallback')) {
      const hint = `g10k would pass over :${named}, and r10k over :fallback. Write :default_branch for a second choice.`;
      throw mistake(`Module ${title} has both :${named} and :fallback`, span, hint);
    }
    const defaults = [this.text('default_branch_override'), this.text(this.lastOf(['default_branch', 'fallback']))]
      .flatMap((branches) => branches?.split('|') ?? [])
      .map((branch) => branch.trim());
    const desired = followsControl ? this.surroundings.controlBranch?.() : this.text(option);
    if (desired !== undefined) return [desired, ...defaults];
    if (followsControl) {
      const advice = 'Pass --control-branch NAME to pupc install.';
      const isDefaulted = defaults.length > 0 && value instanceof RSymbol;
      if (!isDefaulted)
        throw mistake(`Module ${title} follows the control repository's branch, and none is checked out`, span, advice);
      this.warn(`the control repository has no branch checked out, so '${defaults[0]}' is used. ${advice}`);
    }
    if (defaults.length > 0) return defaults;
    if (named) throw mistake(`Module ${title} has no ref, since its last, :${option}, is nil`, span);
    const misspelt = [...this.options.keys()].find((key) => !OPTIONS.includes(key) && spellingHint(key, REF_OPTIONS));
    if (misspelt)
      throw mistake(`Module ${title} has :${misspelt}, and no ref`, span, spellingHint(misspelt, REF_OPTIONS));
    return ['HEAD'];
  }

  /** Of options that mean the same, r10k takes the last. */
  private lastOf(alike: readonly string[]): string | undefined {
    const given = [...this.options.keys()].filter((key) => alike.includes(key));
    const last = given.pop();
    for (const earlier of given) this.warn(`:${earlier} and :${last} conflict, and the last, :${last}, is used`);
    return last;
  }

  private digest(options: readonly string[]): string | undefined {
    const option = this.lastOf(options);
    const digest = this.text(option)?.toLowerCase();
    if (digest === undefined || /^[\da-f]{64}$/.test(digest)) return digest;
    throw mistake(`The ${option} of ${this.title} must be its archive's SHA-256 digest`, this.span);
  }

  /** g10k's users quote their booleans. */
  private isSet(option: string): boolean {
    return !/^(f|false|0)$/i.test(this.text(option) ?? 'false');
  }

  private warn(message: string): void {
    this.warnings.push(`${this.name}: ${message}`);
  }
}

/** librarian-puppet reads `~> 1.2` as RubyGems does, where it allows 1.3. */
function rangeOfGem(requirements: readonly string[]): string {
  return requirements
    .join(' ')
    .replace(/~>\s*(\d+)\.(\d+)(?![.\d])/g, (_, major, minor) => `>= ${major}.${minor}.0 < ${Number(major) + 1}.0.0`)
    .replace(/\s*,\s*/g, ' ');
}
