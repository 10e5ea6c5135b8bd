// The projects and file trees in a task's setup. They stay with the main thread, which answers the workers' calls on them.
import type { Files } from '../../base/files.js';
import { Project } from '../../compiler/project.js';
import { DISK } from '../disk.js';
import type { Call, PreparedAnswer, StandIn } from './protocol.js';
import { toWire } from './wire.js';

export class SharedObjects {
  readonly projects: Project[] = [];
  private readonly trees: Files[] = [];

  standInFor(object: object): StandIn {
    if ('realPath' in object) return { files: this.numberOf(object as Files) };
    if (!(object instanceof Project)) throw new TypeError(`A ${object.constructor.name} cannot pass between threads`);
    if (!this.projects.includes(object)) this.projects.push(object);
    const { options, how, fleet, machine } = object;
    const project = { number: this.projects.indexOf(object), options, how, hasFleet: fleet !== undefined };
    return { files: this.numberOf(machine.files), project };
  }

  respond({ service, target, method, args }: Call): unknown {
    const object = (service === 'files' ? this.trees[target] : this.projects[target].fleet) as object;
    const call = (): unknown => Reflect.apply(Reflect.get(object, method), object, args);
    // A query's regex can run away, and the worker's own limit cannot stop this thread.
    return method === 'query' ? this.projects[target].withinLimit('A query', call) : call();
  }

  /** What each compile first asks of its fleet. A status that is a job old can only cost one more compile. */
  answersFor(project: number, certname: string | undefined): PreparedAnswer[] {
    if (certname === undefined || !this.projects[project]?.fleet) return [];
    try {
      return (['member', 'status'] as const).map((method) => {
        const call: Call = { service: 'fleet', target: project, method, args: [certname] };
        return { call, value: toWire(this.respond(call)) };
      });
    } catch {
      // The worker will ask, and get the error where it can report it.
      return [];
    }
  }

  private numberOf(files: Files): number | undefined {
    return files === DISK ? undefined : this.trees.push(files) - 1;
  }
}
