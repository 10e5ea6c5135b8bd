// What exists outside any class: facts, the site manifest's variables, and those of a classifier.
import { quietly } from '../../base/errors.js';
import { entryOf } from '../../base/tables.js';
import { filesBelow } from '../../environment/environment.js';
import {
  ANY,
  BUILTINS_ONLY,
  generalize,
  HashType,
  inferType,
  STRING,
  type StructMember,
  StructType,
  UNDEF,
} from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { Variable } from '../inference/scope.js';
import { OpenStruct, typeOfValue, union } from '../inference/values.js';
import { constantOf } from './annotations.js';
import type { Corpus } from './corpus.js';
import { coreFacts, trustedFacts } from './fact-shape.js';
import type { Classified, IndexSetup } from './setup.js';

const GIVEN_BY_THE_SERVER =
  'environment serverip serverip6 servername serverversion module_name caller_module_name title name';

/** The facts of Facter and of the inventory. They change only with the project's options. */
export class Facts {
  readonly type: OpenStruct;
  readonly hasInventory: boolean;
  readonly classified: Classified | undefined;
  /** The variables that exist before any code runs. */
  readonly variables: ReadonlyMap<string, Type>;

  constructor(setup: IndexSetup) {
    const nodes = setup.nodeFacts();
    this.hasInventory = nodes.length > 0;
    this.classified = setup.classified();
    this.type = new OpenStruct(withSeen(coreFacts(), nodes, 0));
    this.variables = new Map([
      ...this.type.members.map(({ name, type, optional }): [string, Type] => [
        name,
        optional ? union([type, UNDEF]) : type,
      ]),
      ...GIVEN_BY_THE_SERVER.split(' ').map((name): [string, Type] => [
        name,
        name.endsWith('module_name') ? ANY : STRING,
      ]),
      ['facts', this.type],
      ['trusted', trustedFacts()],
      ['server_facts', new HashType(STRING, ANY)],
    ]);
  }
}

/** A hash of facts is mostly keyed by things such as devices from here down. */
const DEEPEST_SHAPE = 3;

function withSeen(members: readonly StructMember[], seen: readonly Hash[], depth: number): StructMember[] {
  const values = new Map<string, Value[]>(members.map(({ name }) => [name, []]));
  for (const hash of seen) for (const [key, value] of hash) entryOf(values, String(key), () => []).push(value);
  const known = new Map(members.map((member) => [member.name, member]));
  return Array.from(values, ([name, found]) => {
    const member = known.get(name);
    const hashes = found.filter((value) => value instanceof Hash);
    if (member?.type instanceof StructType)
      return { ...member, type: new StructType(withSeen(member.type.members, hashes, depth + 1)) };
    if (member) return member;
    const isShaped = hashes.length === found.length && depth < DEEPEST_SHAPE;
    const isScalar = found.every((value) => typeof value !== 'object');
    const scalars = (): Type => union([...new Set(found.map((value) => generalize(inferType(value))))]);
    return {
      name,
      optional: true,
      type: isShaped ? new OpenStruct(withSeen([], hashes, depth + 1)) : isScalar ? scalars() : ANY,
    };
  });
}

export class TopScope {
  /** The variables that the site manifest sets, at the top or in a node. */
  readonly assigned = new Map<string, Variable>();
  private custom: ReadonlySet<string> | undefined = undefined;

  constructor(
    private readonly corpus: Corpus,
    readonly facts: Facts,
  ) {
    for (const { kind, role, name, span, node, owner, isCertain } of corpus
      .summariesIn(undefined, 'code')
      .flatMap(({ mentions }) => mentions)) {
      if (kind !== 'variable' || role !== 'definition') continue;
      const leaf = name.slice('::'.length);
      const isSimple = isCertain && !owner && node?.kind === 'assignment' && node.left.kind === 'variable';
      const value = isSimple ? quietly(() => constantOf(node.right, BUILTINS_ONLY)) : undefined;
      entryOf(this.assigned, leaf, () => new Variable(leaf, name)).assign(
        span,
        value === undefined ? ANY : typeOfValue(value),
        [],
      );
    }
  }

  /** The facts of any installed module, since an agent gets them all. */
  get customFacts(): ReadonlySet<string> {
    const { corpus } = this;
    const { environment } = corpus.layout;
    this.custom ??= new Set(
      environment.modules
        .flatMap(({ directory }) => ['lib/facter', 'facts.d'].map((folder) => `${directory}/${folder}`))
        .filter((folder) => environment.files.kind(folder))
        .flatMap((folder) => quietly(() => filesBelow(environment.files, folder, '')) ?? [])
        .flatMap((path) => corpus.summaryAt(path)?.mentions ?? [])
        .flatMap(({ kind, name }) => (kind === 'fact' ? name : [])),
    );
    return this.custom;
  }

  /** Whether Facter, the inventory or a module is known to give the fact. */
  isFact(name: string): boolean {
    if (this.facts.type.member(name) || this.customFacts.has(name)) return true;
    const computed = this.corpus.patterns('fact', name, ['plugins']);
    return computed.some(({ parts }) => /[a-z]/.test(parts.join('')));
  }
}
