// What a Puppetfile would learn from the place where r10k runs.
import { hostname } from 'node:os';
import type { Surroundings } from '../../install/sandbox.js';

/** Of each service's variables, that of a pull request's source comes first. */
const BRANCH_VARIABLES = [
  ...['GITHUB_HEAD_REF', 'GITHUB_REF', 'GITHUB_REF_NAME'],
  ...['CI_MERGE_REQUEST_SOURCE_BRANCH_NAME', 'CI_COMMIT_SOURCE_BRANCH', 'CI_COMMIT_BRANCH', 'CI_COMMIT_REF_NAME'],
  ...['CHANGE_BRANCH', 'BRANCH_NAME', 'GIT_LOCAL_BRANCH', 'GIT_BRANCH'],
  ...['SYSTEM_PULLREQUEST_SOURCEBRANCH', 'BUILD_SOURCEBRANCH'],
  ...['TRAVIS_PULL_REQUEST_BRANCH', 'TRAVIS_BRANCH'],
  ...['DRONE_SOURCE_BRANCH', 'BITBUCKET_BRANCH', 'BUILDKITE_BRANCH', 'CIRCLE_BRANCH', 'g10k_branch'],
];

export function callerOf(): Pick<Surroundings, 'hostname' | 'withheld'> {
  return { hostname: hostname(), withheld: Object.keys(process.env) };
}

/** CI checks out a detached HEAD, and names the branch in a variable. */
export function branchInCi(): string | undefined {
  const named = BRANCH_VARIABLES.map((name) => process.env[name]).find(Boolean);
  const branch = named?.replace(/^(refs\/heads|(refs\/remotes\/)?origin)\//, '');
  return branch?.startsWith('refs/') ? undefined : branch;
}
