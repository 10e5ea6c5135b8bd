// Which of a file's examples run.
import { RHash, str, symbol, truthy, type VM } from '../../ruby/index.js';
import { examplesIn } from './execution.js';
import { type Declared, type Example, fitsAny, worldOf } from './world.js';

export interface Selection {
  /** Each stands for the group or example that starts at it, or nearest above it. */
  readonly lines?: readonly number[] | undefined;
  /** Such as `1:2`. */
  readonly ids?: readonly string[] | undefined;
  /** Parts of full descriptions. */
  readonly names?: readonly string[] | undefined;
  /** `name`, `name:value`, or either after `~` to leave such examples out. */
  readonly tags?: readonly string[] | undefined;
}

function tagFilter(tags: readonly string[]): RHash {
  return new RHash(
    tags.map((tag) => {
      const [name, ...value] = tag.split(':');
      return [symbol(name), value.length > 0 ? str(value.join(':')) : true];
    }),
  );
}

function isSwitchedOff({ metadata }: Example): boolean {
  const condition = metadata.option('if');
  return (condition !== undefined && !truthy(condition)) || truthy(metadata.option('unless'));
}

export function selectExamples(
  vm: VM,
  file: string,
  { lines = [], ids = [], names = [], tags = [] }: Selection,
): Example[] {
  const world = worldOf(vm);
  let examples = world.groups.flatMap(examplesIn).filter((example) => !isSwitchedOff(example));
  const around = (example: Example): Declared[] => [...example.group.lineage, example];
  if (lines.length + ids.length > 0) {
    const lineOf = ({ span }: Declared): number => (span?.source.path === file ? span.source.lineAt(span.start) : -1);
    const starts = [...new Set(examples.flatMap(around).map(lineOf))].sort((a, b) => a - b);
    const wanted = lines.map((line) => starts.findLast((start) => start > 0 && start <= line));
    examples = examples.filter((e) => around(e).some((part) => wanted.includes(lineOf(part)) || ids.includes(part.id)));
  } else {
    const excluded = tagFilter(tags.filter((tag) => tag[0] === '~').map((tag) => tag.slice(1)));
    const included = tagFilter(tags.filter((tag) => tag[0] !== '~'));
    examples = examples.filter((e) => !fitsAny(vm, e, world.exclusions) && !fitsAny(vm, e, excluded));
    if (included.size > 0) examples = examples.filter((example) => fitsAny(vm, example, included));
    const focused = examples.filter((example) => fitsAny(vm, example, world.inclusions));
    if (focused.length > 0) examples = focused;
  }
  if (names.length === 0) return examples;
  return examples.filter((e) => names.some((name) => `${e.group.fullDescription} ${e.description}`.includes(name)));
}
