import type { Frame } from '../../ruby/api.js';

/** What Ruby can change, with the way to store the change on Puppet's side. */
export interface Change {
  /** False where it holds a string that tells another of its changes. */
  readonly hearsOfAll: boolean;
  store(): void;
}

/** What one call into Ruby has changed. A loop that changes things and calls Puppet must not store them all each time. */
export class Changes {
  /** With the frame that called the changing method. While that lives, the method may go on changing it. */
  private readonly pending = new Map<Change, Frame>();

  note(change: Change, frame: Frame): void {
    if (!this.pending.get(change)?.isLive) this.pending.set(change, frame);
  }

  store(): void {
    for (const [change, frame] of this.pending) {
      change.store();
      if (!frame.isLive && change.hearsOfAll) this.pending.delete(change);
    }
  }
}
