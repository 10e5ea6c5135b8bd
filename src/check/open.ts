// The index of a project, with what its options say of facts, classifiers and stubs.
import { type Classified, CodeIndex } from '../analysis/index.js';
import { namedValues } from '../compiler/options.js';
import { Project } from '../compiler/project.js';
import { stubsOf } from '../compiler/stubs.js';
import { type Classification, type Inventory, parseClassification, readInventory } from '../inventory/index.js';
import { plainName } from '../syntax/names.js';

/** Modules that the project only depends on count as its own where an `adopted` path holds them or lies in them. */
export function openIndex(project: Project, adopted: readonly string[] = []): CodeIndex {
  const { options, machine, how, settings } = project;
  const inventory = options.inventory === undefined ? undefined : readInventory(machine.files, options.inventory, {});
  const setup = {
    files: machine.files,
    open: (files) => new Project(options, { ...machine, files }, how).environment,
    settings,
    borrowed: options.modulepath ?? [],
    adopted,
    stubs: new Set(Array.from(stubsOf(options).keys(), plainName)),
    hasStubbedData: namedValues(options.stubBackends).size > 0,
    hasLegacyFacts: options.legacyFacts === true,
    nodeFacts: () => inventory?.nodes.map(({ facts }) => facts) ?? [],
    classified: () => (options.encCommand ? undefined : merged(classificationsOf(project, inventory))),
  } satisfies CodeIndex['setup'];
  return new CodeIndex(setup, project.environment);
}

function classificationsOf(
  { options: { enc }, machine: { files } }: Project,
  inventory: Inventory | undefined,
): Classification[] {
  if (enc === undefined) return inventory?.certnames.flatMap((name) => inventory.classification(name) ?? []) ?? [];
  const paths = files.list(enc)?.flatMap((name) => (/\.(ya?ml|json)$/.test(name) ? `${enc}/${name}` : [])) ?? [enc];
  return paths.flatMap((path) => {
    const bytes = files.read(path);
    return bytes ? parseClassification(path, bytes) : [];
  });
}

function merged(all: readonly Classification[]): Classified {
  const classes = all.flatMap((one) => [...one.classes]);
  return {
    variables: new Set(all.flatMap(({ parameters }) => Array.from(parameters.keys(), String))),
    classes: new Set(classes.map(([name]) => plainName(name))),
    parameters: new Set(
      classes.flatMap(([name, given]) => Array.from(given.keys(), (key) => `${plainName(name)}::${key}`)),
    ),
  };
}
