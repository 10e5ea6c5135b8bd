import type { TypeEmitter } from '../emitter.js';

const ACTIONS: Readonly<Record<string, string>> = {
  exec: 'It runs a command on the node',
  augeas: 'It edits a file through Augeas on the node',
  tidy: 'It removes files by their age or size on the node',
  resources: 'It purges what it finds on the node',
};

const WITHOUT_EFFECT = ['anchor', 'filebucket', 'notify', 'schedule'];

export const NOT_FILES: readonly TypeEmitter[] = [
  ...Object.entries(ACTIONS).map(
    ([type, reason]): TypeEmitter => ({ type, emit: (_resource, workspace) => workspace.note('action', reason) }),
  ),
  ...WITHOUT_EFFECT.map((type): TypeEmitter => ({ type, emit: () => {} })),
];
