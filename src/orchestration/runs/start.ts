import { titleOf } from '../../base/text/task.ts';
import type { Notice } from '../../core/events.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import { phasesOf } from '../../core/workflow.ts';
import type { CheckDraft, RunSpec, TaskDraft } from '../../services/config/run-spec.ts';
import { newRunId } from '../../services/config/run-spec.ts';
import { Secrets } from '../../services/config/secrets.ts';
import { requireTrust } from '../../services/config/trust.ts';
import { keepWork } from '../../services/workspace/repository.ts';
import { withDriver } from '../engines/driver.ts';
import type { Controls } from '../engines/run-context.ts';
import type { Project } from '../project/project.ts';
import { execute } from './execute.ts';

/** Stores a new run, and takes it to its first ending. */
export async function startRun(
  project: Project,
  draft: TaskDraft | CheckDraft,
  controls: Controls,
  notices: (Notice | string)[] = [],
): Promise<RunResult> {
  const agents = phasesOf(draft.workflow).flatMap((phase) => phase.agents.filter((name) => !controls.agents?.[name]));
  await requireTrust(project.root, draft.config, { agents, commit: draft.check && draft.given.work.base });
  const title = titleOf(new Secrets(project.root, draft.config).hideIn(draft.title));
  const spec: RunSpec = { ...draft, id: newRunId(project.runs), title };
  return withDriver(project, spec.config, async (driver) => {
    const { base, commit } = spec.given.work;
    if (commit !== base) await keepWork(project.root, spec.id, commit);
    if (spec.attachments) await keepWork(project.root, spec.id, spec.attachments.commit);
    project.runs.create(spec);
    return execute(driver, project, spec, controls, notices);
  });
}
