import type { Listener } from '../../core/events.ts';
import type { MergeRequest } from '../../steps/merge-request.ts';
import { recheckAlone } from '../../steps/recheck.ts';
import type { Project } from '../project/project.ts';
import { openStepContext } from '../project/step-context.ts';

type OwnFields = Omit<MergeRequest, 'prove' | 'signal'> & { signal?: AbortSignal; onEvent?: Listener };

/** A request that no run makes: `hive apply`, or the loop taking in the user's commits. */
export function mergeRequestOf(project: Project, { signal, onEvent, ...fields }: OwnFields): MergeRequest {
  return {
    ...fields,
    signal: signal ?? new AbortController().signal,
    prove: (what, stop) => recheckAlone(openStepContext(project, 'merge', fields.config, onEvent), stop, what),
  };
}
