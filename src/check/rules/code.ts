// A manifest, function, type alias or EPP template.
import { definitionsIn } from '../../analysis/project/definitions.js';
import { quietly } from '../../base/errors.js';
import { describePlace, lineOf } from '../../base/source.js';
import { singleDefinition } from '../../evaluator/loading/single-definition.js';
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import { checkModuleManifest, type Program, type WholeFile } from '../../syntax/index.js';
import { builtinType, typeFromReference } from '../../types/index.js';
import type { FileContext } from '../context.js';
import { checkCycles } from './cycles.js';
import { checkFacts } from './facts.js';
import { checkClashes } from './inclusions.js';
import { checkNames } from './names.js';
import { checkTree } from './tree.js';
import { checkOuterReads, checkReassignments } from './variables.js';

export function checkCode(file: FileContext): void {
  const { tree, failure, file: about } = file.summary;
  if (failure) file.findings.addError('syntax', failure, { file: about.path });
  if (failure || !tree) return;
  reportWarnings(file, tree);
  if (tree.kind === 'program') {
    checkPlace(file, tree);
    checkDefinitions(file);
  }
  checkNames(file);
  checkTree(file, tree);
  checkReassignments(file);
  checkClashes(file);
  checkCycles(file);
  checkFacts(file);
  checkOuterReads(file);
}

function reportWarnings(file: FileContext, { warnings }: WholeFile): void {
  const { strict } = file.index.setup.settings;
  for (const warning of warnings) {
    if (warning.severity === 'strict' && strict === 'off') continue;
    const isError = warning.severity === 'strict' && strict === 'error';
    const hint = isError ? 'Puppet 8 is strict by default. With --no-strict this is a warning.' : undefined;
    file.findings.add(isError ? 'syntax' : 'puppet-warning', warning.message, warning, { hint });
  }
}

/** Whether the file holds what its path promises. */
function checkPlace({ summary, findings }: FileContext, program: Program): void {
  const { path, place, name } = summary.file;
  const top = { file: path, line: 1 };
  if (place === 'manifests') findings.attempt('invalid-definition', top, () => checkModuleManifest(program, name));
  if (place !== 'functions' && place !== 'types') return;
  if (program.body.length === 0) {
    findings.add('invalid-definition', `This file is empty, so any use of '${name}' fails`, top, {
      severity: 'warning',
    });
  } else {
    const kind = place === 'types' ? 'typeAlias' : 'functionDefinition';
    findings.attempt('invalid-definition', top, () => singleDefinition(program, kind, name.toLowerCase()));
  }
}

const NOUNS = {
  classDefinition: 'Class',
  defineDefinition: 'Definition',
  functionDefinition: 'Function',
  typeAlias: 'Type',
};

function checkDefinitions(file: FileContext): void {
  const { summary, joins, findings } = file;
  const own = definitionsIn(summary);
  const spaceOf = (kind: string): string => (kind === 'defineDefinition' ? 'classDefinition' : kind);
  for (const { name, node } of own) {
    const all =
      summary.file.place === 'loose' ? own.filter((one) => one.name === name) : joins.definitions.allNamed(name);
    const first = all.find((other) => spaceOf(other.node.kind) === spaceOf(node.kind));
    // Only what is loaded together can clash, and the site manifest hides a module's own file.
    const isLoaded = first && (first.summary === summary || first.summary.file.place === summary.file.place);
    if (first && first.node !== node && isLoaded && (first.summary === summary || isAlwaysLoaded(first.summary.file))) {
      const message = `${NOUNS[first.node.kind]} '${name}' is already defined ${describePlace(lineOf(first.node))}; cannot redefine`;
      file.report('invalid-definition', message, 'nameSpan' in node ? node.nameSpan : node, {
        notes: [{ message: 'first defined here', span: first.node }],
      });
    }
    if (node.kind === 'typeAlias') {
      if (builtinType(name))
        file.report('invalid-definition', `Attempt to redefine the built-in type '${node.name}'`, node);
      else
        findings.attempt('wrong-type', node, () =>
          typeFromReference(node.name, joins.annotations.resolverFor(summary)),
        );
    } else if (node.kind !== 'functionDefinition') {
      for (const parameter of node.parameters.filter((one) => METAPARAMETERS.has(one.name) && !one.defaultValue)) {
        const message = `${parameter.name} is a metaparameter; please choose another parameter name in the ${name} definition`;
        file.report('invalid-definition', message, parameter);
      }
    }
  }
  if (summary.file.place === 'site') quietly(() => checkNodes(file));
}

function isAlwaysLoaded({ place, path }: FileContext['summary']['file']): boolean {
  return place === 'site' || path.endsWith('/manifests/init.pp');
}

function checkNodes(file: FileContext): void {
  const seen = new Map<string, Program['definitions'][number]>();
  for (const summary of file.joins.corpus.summariesIn(undefined, 'code')) {
    for (const node of summary.tree?.kind === 'program' ? summary.tree.definitions : []) {
      for (const match of node.kind === 'nodeDefinition' ? node.matches : []) {
        const name =
          match.kind === 'regex'
            ? `/${match.pattern}/`
            : match.kind === 'string'
              ? match.value.toLowerCase()
              : 'default';
        const earlier = seen.get(name);
        if (!earlier) seen.set(name, node);
        else if (summary === file.summary) {
          const message = `Node '${name}' is already defined ${describePlace(lineOf(earlier))}; cannot redefine`;
          file.report('invalid-definition', message, match);
        }
      }
    }
  }
}
