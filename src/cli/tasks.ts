import type { TaskTable } from '../system/pool/worker.js';

/** Every task that a worker can run, under the task's own name. */
export const TASKS: TaskTable = {
  batch: async () => (await import('./compile/batch-task.js')).BATCH,
  classify: async () => (await import('./inventory/run.js')).CLASSIFY,
  compile: async () => (await import('./compile/task.js')).COMPILE,
  diff: async () => (await import('./diff/task.js')).DIFF,
  emit: async () => (await import('./emit/task.js')).EMIT,
  index: async () => (await import('./lsp/tasks.js')).INDEX,
  lookup: async () => (await import('./lookup/fleet.js')).LOOKUP,
  preview: async () => (await import('./lsp/tasks.js')).PREVIEW,
  test: async () => (await import('./test/task.js')).TEST,
  usage: async () => (await import('./unused/run.js')).USAGE,
  verify: async () => (await import('./verify/run.js')).VERIFY,
  why: async () => (await import('./why/run.js')).WHY,
};
