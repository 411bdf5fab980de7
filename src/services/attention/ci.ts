import { parseDocument } from 'yaml';
import * as z from 'zod';

const CI_FILE =
  /^(\.(github|gitea|forgejo)\/(workflows|actions)\/|\.(ci|circleci|buildkite|woodpecker|gitlab\/ci)\/|\.?(gitlab-ci|travis|drone|woodpecker|appveyor|azure-pipelines|bitbucket-pipelines)\.ya?ml$|Jenkinsfile$)/;
const workflow = z.object({ jobs: z.record(z.string(), z.unknown()) });

export function isCiFile(path: string): boolean {
  return CI_FILE.test(path);
}

function jobsIn(text: string): string[] {
  const document = parseDocument(text);
  return Object.keys((document.errors.length === 0 && workflow.safeParse(document.toJS()).data?.jobs) || {});
}

export function describeCi(before?: string, after?: string): string {
  if (before === undefined) return 'It is new.';
  if (after === undefined) return 'It was deleted.';
  const kept = jobsIn(after);
  const gone = jobsIn(before).filter((job) => !kept.includes(job));
  return gone.length > 0
    ? `It no longer has the ${gone.length > 1 ? 'jobs' : 'job'} ${gone.join(', ')}.`
    : 'It was edited.';
}
