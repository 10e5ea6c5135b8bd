import type { Frame } from '../../ruby/api.js';

/** What Ruby can change, with the way to store the change on Puppet's side. */
export interface Change {
  store(): void;
}

/** What one call into Ruby has changed. A loop that changes things and calls Puppet must not store them all each time. */
export class Changes {
  private readonly all = new Set<Change>();
  /** With the frame that called the changing method. While that lives, the method may go on changing it. */
  private readonly recent = new Map<Change, Frame>();

  note(change: Change, frame: Frame): void {
    this.all.add(change);
    if (!this.recent.get(change)?.isLive) this.recent.set(change, frame);
  }

  storeRecent(): void {
    for (const [change, frame] of this.recent) {
      change.store();
      if (!frame.isLive) this.recent.delete(change);
    }
  }

  storeAll(): void {
    for (const change of this.all) change.store();
  }
}
