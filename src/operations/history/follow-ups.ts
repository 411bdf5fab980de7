import type { RunResult } from '../../core/schemas/run.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { hasChange, isApplied } from './branch.ts';

/** The runs that go on from this one, directly or through another. Oldest first. */
export function followUpsOf({ database, runs }: Project, id: string): RunResult[] {
  const sql = `SELECT id, result ->> 'continues' AS continues FROM runs
    WHERE seq > (SELECT seq FROM runs WHERE id = ?) AND continues IS NOT NULL ORDER BY seq`;
  const thread = new Set([id]);
  for (const later of database.all<{ id: string; continues: string }>(sql, id)) {
    if (thread.has(later.continues)) thread.add(later.id);
  }
  return [...thread].slice(1).map((run) => runs.find(run));
}

/** A follow-up that the current branch has in this run's place. Applying the run would undo what that changed. */
export async function appliedFollowUp(project: Project, { id, commit }: RunResult): Promise<string | undefined> {
  const { root } = project;
  for (const later of followUpsOf(project, id).toReversed()) {
    if (!later.commit || later.commit === commit) continue;
    if ((await isApplied(root, later.commit)) || (await hasChange(root, later.commit))) return later.id;
  }
  return undefined;
}
