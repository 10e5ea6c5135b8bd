// Which types, classes and parameters exist. An assertion that something is absent would pass for any misspelt name.
import { spellingHint } from '../../base/spelling.js';
import type { CatalogResource } from '../../catalog/catalog.js';
import type { Definition } from '../../evaluator/definition.js';
import { hintForClass } from '../../evaluator/loading/hints.js';
import type { Run } from '../../evaluator/run.js';
import { coreTypeNames, METAPARAMETERS } from '../../resources/core-schemas.js';
import { capitalizeName, type ResourceReference } from '../../values/reference.js';

type Named = Pick<ResourceReference, 'type' | 'title'>;

function mistake(message: string, hint: string | undefined): TypeError {
  return new TypeError(hint ? `${message}. ${hint}` : message);
}

function parametersOf(definition: Definition | undefined): string[] {
  if (!definition || definition.node.kind === 'nodeDefinition') return [];
  return definition.node.parameters.map(({ name }) => name);
}

export class Vocabulary {
  constructor(private readonly run: Run) {}

  assertKnown({ type, title }: Named): void {
    const { run } = this;
    if (type === 'Node' || (type === 'Class' && /^main$/i.test(title))) return;
    if (type === 'Class') {
      if (!run.definitions.findClass(title)) throw mistake(`There is no class ${title}`, hintForClass(run, title));
    } else if (!run.resourceTypes.find(type)) {
      const known = [...coreTypeNames(), ...run.codebase.names.typeNamesNear(type.toLowerCase())];
      throw mistake(`There is no resource type ${type}`, spellingHint(type, known.map(capitalizeName)));
    }
  }

  assertParameter({ type, title, parameters }: CatalogResource, name: string): void {
    if (name === 'name' || parameters.has(name) || METAPARAMETERS.has(name)) return;
    const { definitions, resourceTypes } = this.run;
    const schema = type === 'Class' ? undefined : resourceTypes.find(type)?.schema;
    const own = schema
      ? [...schema.attributes]
      : parametersOf(type === 'Class' ? definitions.findClass(title) : definitions.findDefine(type));
    if (own.includes(name) || schema?.accepts?.(name)) return;
    throw mistake(
      `${type}[${title}] has no parameter named '${name}'`,
      spellingHint(name, [...own, ...METAPARAMETERS]),
    );
  }
}
