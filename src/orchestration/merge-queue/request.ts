import type { Listener } from '../../core/events.ts';
import { recheckWithApp } from '../../steps/app.ts';
import type { MergeRequest } from '../../steps/merge-request.ts';
import { Step } from '../../steps/step.ts';
import type { Project } from '../project/project.ts';
import { openStepContext } from '../project/step-context.ts';

type OwnFields = Omit<MergeRequest, 'prove' | 'signal'> & { signal?: AbortSignal; onEvent?: Listener };

/** A request that no run makes: `hive apply`, or the loop taking in the user's commits. */
export function mergeRequestOf(project: Project, { signal, onEvent, ...fields }: OwnFields): MergeRequest {
  return {
    ...fields,
    signal: signal ?? new AbortController().signal,
    prove(what, stop) {
      const context = openStepContext(project, 'merge', fields.config, onEvent);
      return recheckWithApp(new Step(context, new Date().toISOString().replaceAll(':', ''), 'tester', stop), what);
    },
  };
}
