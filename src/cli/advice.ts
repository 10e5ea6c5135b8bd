// Warnings about the way that a compile was asked for, which Puppet has no reason to give.
import type { PupcError } from '../base/errors.js';
import type { LogEntry } from '../compiler/compile.js';
import type { CompileRequest, Project } from '../compiler/project.js';

const FROM_MISSING_FACTS = /an Undef Value|got Undef|nil:NilClass/;

export function adviceOn(project: Project, { node, code }: CompileRequest, error: PupcError | undefined): LogEntry[] {
  const warning = (message: string): LogEntry[] => [{ level: 'warning', message }];
  if (error) {
    const mayLackFacts = node.facts.size === 0 && FROM_MISSING_FACTS.test(error.message);
    const remedy = project.options.inventory
      ? 'Choose one of the inventory with --node NAME.'
      : 'Give it some with --facts FILE or --os NAME.';
    return mayLackFacts ? warning(`The node has no facts. ${remedy}`) : [];
  }
  if (code !== undefined || node.classes?.size || project.environment.siteManifestFiles().length > 0) return [];
  return warning('There is no site manifest, so the catalog is empty. Name a class with --class, or another folder.');
}
