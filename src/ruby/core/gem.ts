// The part of RubyGems that code uses to compare versions. No gem is ever installed.

import { compareStrings } from '../../text/compare.js';
import { compareNumbers, toInteger } from '../../values/numbers.js';
import {
  caseEqual,
  type Definitions,
  hashCode,
  type Integer,
  inspect,
  MANY,
  type Methods,
  NativeProc,
  RArray,
  type RClass,
  RHash,
  RObject,
  RRegexp,
  RString,
  type RValue,
  str,
  strings,
  symbol,
  toS,
  truthy,
  type VM,
} from '../api.js';
import { errorClasses } from './declarations.js';

type Segment = Integer | string;

const VERSION = String.raw`\d+(?:\.[0-9a-zA-Z]+)*(?:-[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?`;
const WELL_FORMED = new RegExp(`^\\s*(${VERSION})?\\s*$`);
const isWellFormed = (text: string): boolean => WELL_FORMED.test(text);
/** Nearly every version is like this, and Hiera backends compare one for each file. */
const SHORT_NUMBERS = /^\d{1,9}(?:\.\d{1,9}){0,5}$/;
const isWord = (segment: Segment): segment is string => typeof segment === 'string';

class RVersion extends RObject {
  text = '0';

  get segments(): Segment[] {
    return (this.text.match(/\d+|[a-z]+/gi) ?? []).map((part) => (/\d/.test(part) ? toInteger(BigInt(part)) : part));
  }

  get isPrerelease(): boolean {
    return /[a-z]/i.test(this.text);
  }

  /** The numbers before the first word. */
  get release(): Integer[] {
    const { segments } = this;
    return segments.slice(0, segments.some(isWord) ? segments.findIndex(isWord) : undefined) as Integer[];
  }

  /** Without the zeros that end the release and the rest. */
  get canonical(): Segment[] {
    if (SHORT_NUMBERS.test(this.text))
      return (
        this.text
          .replace(/(?:(?:^|\.)0+)+$/, '')
          .match(/\d+/g)
          ?.map(Number) ?? []
      );
    const { release, segments } = this;
    return [release, segments.slice(release.length)].flatMap((part: Segment[]) =>
      part.slice(0, part.findLastIndex((one) => one !== 0) + 1),
    );
  }
}

function compareVersions(a: RVersion, b: RVersion): number {
  const [left, right] = [a.canonical, b.canonical];
  for (let i = 0; i < Math.max(left.length, right.length); i++) {
    const [x, y] = [left[i] ?? 0, right[i] ?? 0];
    const order = isWord(x) ? (isWord(y) ? compareStrings(x, y) : -1) : isWord(y) ? 1 : compareNumbers(x, y);
    if (order !== 0) return Math.sign(order);
  }
  return 0;
}

const versionOf = (vm: VM, text: string): RVersion => vm.instantiate('Gem::Version', [str(text)]) as RVersion;
const segmentList = (segments: Segment[]): RArray => new RArray(segments.map((one) => (isWord(one) ? str(one) : one)));

function bump(vm: VM, { release }: RVersion): RVersion {
  const kept = release.length > 1 ? release.slice(0, -1) : release;
  return versionOf(vm, [...kept.slice(0, -1), BigInt(kept.at(-1) ?? 0) + 1n].join('.'));
}

const releaseOf = (vm: VM, version: RVersion): RVersion => versionOf(vm, version.release.join('.'));

const versionMethods: Methods<RVersion> = {
  initialize: [
    1,
    1,
    (vm, self, [value]) => {
      const text = toS(vm, value);
      if (!isWellFormed(text)) throw vm.error('ArgumentError', `Malformed version number string ${text}`);
      self.text = text.trim().replaceAll('-', '.pre.') || (value === null ? '' : '0');
      return null;
    },
  ],
  'version to_s': [0, 0, (_vm, self) => str(self.text)],
  inspect: [0, 0, (_vm, self) => str(`#<Gem::Version "${self.text}">`)],
  segments: [0, 0, (_vm, self) => segmentList(self.segments)],
  canonical_segments: [0, 0, (_vm, self) => segmentList(self.canonical)],
  'prerelease?': [0, 0, (_vm, self) => self.isPrerelease],
  release: [0, 0, (vm, self) => (self.isPrerelease ? releaseOf(vm, self) : self)],
  bump: [0, 0, bump],
  '<=>': [
    1,
    1,
    (vm, self, [given]) => {
      const other = given instanceof RString && isWellFormed(given.text) ? versionOf(vm, given.text) : given;
      return other instanceof RVersion ? compareVersions(self, other) : null;
    },
  ],
  'eql?': [1, 1, (_vm, self, [other]) => other instanceof RVersion && other.text === self.text],
  hash: [0, 0, (_vm, self) => hashCode(segmentList(self.canonical))],
};

const versionStatics: Methods<RClass> = {
  'correct?': [1, 1, (vm, _self, [value]) => isWellFormed(toS(vm, value))],
  create: [
    1,
    1,
    (vm, self, [value]) => (value === null || value instanceof RVersion ? value : vm.instantiate(self, [value])),
  ],
};

type Bound = readonly [operator: string, version: RVersion];

class RRequirement extends RObject {
  bounds: Bound[] = [];

  get texts(): string[] {
    return this.bounds.map(([operator, version]) => `${operator} ${version.text}`);
  }
}

function parseBound(vm: VM, value: RValue): Bound {
  if (value instanceof RVersion) return ['=', value];
  const parts = new RegExp(`^\\s*(=|!=|[<>]=?|~>)?\\s*(${VERSION})\\s*$`).exec(toS(vm, value));
  if (parts) return [parts[1] ?? '=', versionOf(vm, parts[2])];
  throw vm.error('Gem::Requirement::BadRequirementError', `Illformed requirement [${inspect(vm, value)}]`);
}

function satisfies(vm: VM, version: RVersion, [operator, bound]: Bound): boolean {
  const order = compareVersions(version, bound);
  if (operator === '~>') return order >= 0 && compareVersions(releaseOf(vm, version), bump(vm, bound)) < 0;
  return operator === '!=' ? order !== 0 : operator.includes('<=>'[order + 1]);
}

const boundPair = ([operator, version]: Bound): RArray => new RArray([str(operator), version]);

const requirementMethods: Methods<RRequirement> = {
  initialize: [
    0,
    MANY,
    (vm, self, args) => {
      const given = vm.send(vm.send(new RArray(args), 'flatten'), 'uniq') as RArray;
      const texts = given.items.filter((item) => item !== null);
      self.bounds = (texts.length > 0 ? texts : [str('>= 0')]).map((text) => parseBound(vm, text));
      return null;
    },
  ],
  'satisfied_by? === =~': [
    1,
    1,
    (vm, self, [version]) => {
      if (version instanceof RVersion) return self.bounds.every((bound) => satisfies(vm, version, bound));
      throw vm.error('ArgumentError', `Need a Gem::Version: ${inspect(vm, version)}`);
    },
  ],
  requirements: [0, 0, (_vm, self) => new RArray(self.bounds.map(boundPair))],
  as_list: [0, 0, (_vm, self) => strings(self.texts)],
  to_s: [0, 0, (_vm, self) => str(self.texts.join(', '))],
  'none?': [0, 0, (_vm, self) => self.texts.join() === '>= 0'],
  'exact?': [0, 0, (_vm, self) => self.bounds.length === 1 && self.bounds[0][0] === '='],
  '==': [
    1,
    1,
    (_vm, self, [other]) => other instanceof RRequirement && other.texts.sort().join() === self.texts.sort().join(),
  ],
};

const requirementStatics: Methods<RClass> = {
  create: [0, MANY, (vm, self, args) => (args[0] instanceof RRequirement ? args[0] : vm.instantiate(self, args))],
  default: [0, 0, (vm, self) => vm.instantiate(self)],
  parse: [1, 1, (vm, _self, [text]) => boundPair(parseBound(vm, text))],
};

class RDependency extends RObject {
  name: RValue = null;
  requirement = new RRequirement();
}

const dependencyMethods: Methods<RDependency> = {
  initialize: [
    1,
    MANY,
    (vm, self, [name, ...rest]) => {
      if (!(name instanceof RString || name instanceof RRegexp)) {
        throw vm.error('ArgumentError', `dependency name must be a String, was ${inspect(vm, name)}`);
      }
      const bounds = rest.filter((arg) => arg !== symbol('runtime') && arg !== symbol('development'));
      return Object.assign(self, { name, requirement: vm.send(vm.classNamed('Gem::Requirement'), 'create', bounds) });
    },
  ],
  name: [0, 0, (_vm, self) => self.name],
  requirement: [0, 0, (_vm, self) => self.requirement],
  'match?': [
    2,
    3,
    (vm, self, [name, given, allowsPrerelease]) => {
      if (!caseEqual(vm, self.name, name)) return false;
      const version = versionOf(vm, toS(vm, given));
      const { bounds } = self.requirement;
      const isEligible =
        !version.isPrerelease || truthy(allowsPrerelease) || bounds.some(([, bound]) => bound.isPrerelease);
      return isEligible && bounds.every((bound) => satisfies(vm, version, bound));
    },
  ],
};

const CONFIG = {
  host_os: 'linux-gnu',
  target_os: 'linux-gnu',
  host_cpu: 'x86_64',
  arch: 'x86_64-linux-gnu',
  ruby_version: '3.1.0',
  RUBY_PROGRAM_VERSION: '3.1.2',
  MAJOR: '3',
  MINOR: '1',
  TEENY: '2',
  ruby_install_name: 'ruby',
  bindir: '/usr/bin',
  EXEEXT: '',
};

/** The other entries tell how the server's Ruby was built. */
function buildConfig(vm: VM): RHash {
  const config = new RHash(Object.entries(CONFIG).map(([name, value]) => [str(name), str(value)]));
  config.defaultProc = new NativeProc(([, key]) => {
    throw vm.unsupported(`RbConfig::CONFIG[${inspect(vm, key)}]`);
  });
  return config;
}

export const gemClasses = (): Definitions => ({
  Gem: {
    statics: {
      'win_platform? java_platform?': [0, 0, () => false],
      ruby_version: [0, 0, (vm) => versionOf(vm, '3.1.2')],
    },
    constants: { VERSION: () => str('3.3.15') },
  },
  'Gem::Version': {
    superclass: 'Object',
    includes: ['Comparable'],
    allocate: () => new RVersion(),
    methods: versionMethods,
    statics: versionStatics,
  },
  'Gem::Requirement': {
    superclass: 'Object',
    allocate: () => new RRequirement(),
    methods: requirementMethods,
    statics: requirementStatics,
  },
  'Gem::Dependency': { superclass: 'Object', allocate: () => new RDependency(), methods: dependencyMethods },
  ...errorClasses({
    ArgumentError: 'Gem::Requirement::BadRequirementError',
    LoadError: 'Gem::LoadError',
    'Gem::LoadError': 'Gem::MissingSpecError',
  }),
  RbConfig: { constants: { CONFIG: buildConfig } },
});
