import type { OutsideWorld } from '../base/host.js';
import { Trace } from '../base/trace.js';
import type { Asked } from '../inventory/index.js';
import type { Outcome } from './compile.js';

export type Tracked<T> = Outcome<T> & { readonly dependencies: Dependencies };

/** All that a compile drew on, beside its request and the project's options. */
export class Dependencies {
  readonly files = new Trace();
  /** Its questions to the fleet, by their text. */
  private readonly questions = new Map<string, Asked>();
  usesClock = false;
  /** Commands or the network. */
  usesOutside = false;

  get asked(): Asked[] {
    return [...this.questions.values()];
  }

  noteAsked(asked: Asked): void {
    this.questions.set(asked.question.text, asked);
  }

  watchClock(now: () => number): () => number {
    return () => {
      this.usesClock = true;
      return now();
    };
  }

  watchOutside(world: OutsideWorld): OutsideWorld {
    const use = (): OutsideWorld => {
      this.usesOutside = true;
      return world;
    };
    return {
      run: (command) => use().run(command),
      resolve: (question) => use().resolve(question),
      fetch: (request) => use().fetch(request),
    };
  }
}
