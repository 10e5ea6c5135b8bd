import type { TypeEmitter, Workspace } from '../emitter.js';
import { isFromSystem, isRemoval } from '../packages.js';

const DPKG_STATUS = '/var/lib/dpkg/status';

export function packageEmitter(): TypeEmitter {
  let inBase: ReturnType<typeof packagesInBase>;
  return {
    type: 'package',
    emit(resource, workspace) {
      const [ensure, provider] = [resource.text('ensure') ?? 'installed', resource.text('provider')];
      workspace.want('packages', { name: resource.name, ensure, provider });
      inBase ??= packagesInBase(workspace);
      if (!inBase || !isFromSystem(provider)) return;
      const [name] = resource.name.split(':');
      if (isRemoval(ensure)) {
        if (inBase.own.has(name))
          workspace.note('action', 'The base has it, and only its package manager can remove it');
      } else if (!inBase.own.has(name) && !inBase.provided.has(name))
        workspace.note('missing', 'The base does not have it (see --packages)');
    },
  };
}

/** What dpkg has installed in a base, with the names that those provide. Undefined where that is not known. */
function packagesInBase(workspace: Workspace): { own: Set<string>; provided: Set<string> } | undefined {
  const status = workspace.hasBase ? workspace.read(DPKG_STATUS) : undefined;
  if (status === undefined) return undefined;
  const installed = status.split('\n\n').filter((entry) => /^Status: \w+ ok installed$/m.test(entry));
  const namesOf = (field: RegExp): Set<string> =>
    new Set(installed.flatMap((entry) => field.exec(entry)?.[1].split(', ') ?? []).map((one) => one.split(' ')[0]));
  return { own: namesOf(/^Package: (.*)/m), provided: namesOf(/^Provides: (.*)/m) };
}
