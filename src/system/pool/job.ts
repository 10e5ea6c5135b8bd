import { asPupcError } from '../../base/errors.js';
import type { Project } from '../../compiler/project.js';
import type { Job, JobResult } from './protocol.js';

/** Does one job, on the main thread or in a worker. Never throws. */
export async function performJob(
  job: Job,
  projects: readonly Project[],
  work: (input: unknown) => unknown,
): Promise<JobResult> {
  const before = projects.map(({ postponements, overflows }) => ({ postponements, overflows }));
  let result: JobResult;
  try {
    result = { value: 'input' in job ? await work(job.input) : projects[job.project].compileMember(job.certname) };
  } catch (thrown) {
    result = { error: asPupcError(thrown) };
  }
  return {
    ...result,
    waitsFor: projects.flatMap(({ postponements }, at) => (postponements > before[at].postponements ? at : [])),
    overflowed: projects.some(({ overflows }, at) => overflows > before[at].overflows),
  };
}
