import { workIn } from '../../core/engine.ts';
import { REJECTION_KINDS } from '../../core/outcome.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { readDiagnostics } from '../../services/board/diagnostics.ts';

/** A line of the failure log. Programs write to it too, so any field may be missing. */
type Entry = Record<string, unknown>;

/** A step that broke names its agent itself. For work that was rejected, this adds the agent that made it. */
export function withAgent({ runs, history }: Project, entry: Entry): Entry {
  const { agent, kind, run_id: id } = entry;
  const isRejection = REJECTION_KINDS.some((known) => known === kind);
  if (agent || !isRejection || typeof id !== 'string' || !runs.has(id)) return entry;
  const { commit } = runs.find(id);
  const builds = history.find(id, 'step.finished').filter((step) => step.agent && workIn(step.outcome));
  const build = builds.findLast(({ outcome }) => workIn(outcome)?.commit === commit) ?? builds.at(-1);
  return build ? { ...entry, agent: build.agent } : entry;
}

/** A line without a time belongs to every period. */
export function isSince({ timestamp }: Entry, since: number): boolean {
  return !(Date.parse(String(timestamp)) < since);
}

/** Oldest first. */
export function listFailures(project: Project, since = 0): Entry[] {
  const entries = readDiagnostics(project.diagnosticsFile).filter((entry) => isSince(entry, since));
  return entries.map((entry) => withAgent(project, entry));
}
