// A node's facts, from the repository's own files or in place of those that onceover bundles.
import { PupcError } from '../../base/errors.js';
import type { Host } from '../../base/host.js';
import type { Source } from '../../base/source.js';
import { parseJson } from '../../formats/index.js';
import { addLegacyFacts, hasOsFacts, osFacts } from '../../inventory/index.js';
import { Hash, type Value } from '../../values/value.js';
import { tableOf } from './matrix.js';

export interface NodeFacts {
  readonly facts: Hash;
  readonly trusted: Hash;
  readonly trustedExternal: Hash;
}

const parseFactSet = (source: Source): Value => parseJson(source, { kind: 'input' });

/** `CentOS-7.0-64` to `centos-7`, and `Windows_Server-2012r2-64` to `windows-2012r2`. */
function ownSetFor(node: string): string | undefined {
  const [, system, release] =
    /^([a-z]+)(?:_server)?-([\d.r]+)(?:_u\d+)?(?:-(?:32|64|powerpc|sparc))*$/i.exec(node) ?? [];
  return system ? [`${system}-${release}`, `${system}-${release.split('.')[0]}`].find(hasOsFacts) : undefined;
}

/** `paths` are the fact files that may be the node's. */
export function factsOfNode(host: Host, node: string, paths: readonly string[]): NodeFacts {
  const path = paths.find((candidate) => candidate.endsWith(`/${node}.json`) && host.files.kind(candidate));
  if (path) {
    const file = tableOf(host.files.parsed(parseFactSet, path));
    const facts = new Hash(tableOf(file.get('values') ?? file));
    facts.delete('environment');
    const inFacts = tableOf(facts.get('trusted'));
    const trusted = tableOf(file.get('trusted') ?? inFacts.get('extensions'));
    return { facts, trusted, trustedExternal: tableOf(file.get('trusted_external') ?? inFacts.get('external')) };
  }
  const own = ownSetFor(node);
  if (!own) {
    const hint = `Save the output of \`puppet facts\` on such a machine as spec/factsets/${node}.json.`;
    throw new PupcError(`Could not find factset for node: ${node}`, { kind: 'unsupported', hint });
  }
  host.log('warning', "Some nodes have no file in spec/factsets, so pupc's own facts for their releases stand in");
  const facts = osFacts(own, 'localhost.localdomain');
  if (node.endsWith('-32')) tableOf(facts.get('os')).set('architecture', 'i386').set('hardware', 'i686');
  addLegacyFacts(facts);
  return { facts, trusted: new Hash(), trustedExternal: new Hash() };
}
