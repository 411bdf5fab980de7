import { openProject, type Project } from '../../../operations/project.ts';
import { apply as applyRun } from '../../../operations/runs/apply.ts';
import type { Merged } from '../../../steps/merge-request.ts';
import { stopSignal } from '../exit.ts';
import { type GlobalOptions, paint, present } from '../terminal.ts';
import { tellActivity } from '../views/progress.ts';
import { type Refusal, refusalOf, renderRefusal } from '../views/setback.ts';

type Applied = ({ applied: true } & Merged) | ({ applied: false } & Refusal);

export async function applyTo(project: Project, name: string): Promise<Applied> {
  const outcome = await applyRun(project, name, { signal: stopSignal(), onEvent: tellActivity });
  return outcome.outcome === 'passed' ? { applied: true, ...outcome.value } : { applied: false, ...refusalOf(outcome) };
}

export function renderApplied(result: Applied): string {
  if (!result.applied) return renderRefusal('not applied, nothing changed', result);
  return `${paint('green', 'applied')}: your branch is at ${result.tip.slice(0, 8)} (${result.how})`;
}

export async function apply(name: string, options: GlobalOptions): Promise<number> {
  const result = await applyTo(await openProject(options.C ?? '.'), name);
  present(options, result, renderApplied);
  return result.applied ? 0 : 1;
}
