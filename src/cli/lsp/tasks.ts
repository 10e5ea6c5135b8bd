// The server's two workers. One holds the index and one compiles, so that neither waits for the other.

import type { Task } from '../../compiler/fleet/task.js';
import type { Machine } from '../../compiler/machine.js';
import { Previewer } from '../../lsp/preview.js';
import { REQUESTS } from '../../lsp/requests.js';
import { type ServerSetup, Workspace } from '../../lsp/workspace.js';
import { realMachine } from '../../system/machine.js';
import { WatchedDisk } from '../../system/watched-disk.js';
import { type IndexJob, NEWS, type News, type PreviewJob } from './jobs.js';

/** A machine that watches all that is read of it. */
function watchingMachine(onChange: (paths: string[]) => void): Machine {
  const channel = new BroadcastChannel(NEWS);
  const tell = (news: News): void => channel.postMessage(news);
  const disk = new WatchedDisk((error) => tell({ warning: `${error.message}. ${error.hint}` }));
  const watch = async (): Promise<never> => {
    for (;;) {
      onChange(await disk.changes());
      tell({});
    }
  };
  void watch();
  return realMachine(disk.files);
}

export const INDEX: Task<ServerSetup, IndexJob, unknown> = {
  name: 'index',
  start(setup) {
    const workspace: Workspace = new Workspace(
      setup,
      watchingMachine((paths) => workspace.diskChanged(paths)),
    );
    return ({ name, question, state, changed }) => {
      if (changed.length > 0) workspace.diskChanged(changed);
      workspace.follow(state, 'path' in question ? String(question.path) : undefined);
      return REQUESTS[name](workspace, question as never);
    };
  },
};

export const PREVIEW: Task<ServerSetup, PreviewJob, unknown> = {
  name: 'preview',
  start({ options }) {
    const previewer: Previewer = new Previewer(
      options,
      watchingMachine(() => previewer.diskChanged()),
    );
    return ({ name, question }) => previewer[name](question);
  },
};
