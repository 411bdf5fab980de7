import type { Phase, Workflow } from '../../../core/workflow.ts';

function drawPhase({ name, agents, panel, forTestChanges }: Phase): string {
  if (forTestChanges) return `${name} (if tests change)`;
  return agents.length > 0 ? `${name} (${agents.join(panel ? ' + ' : ', else ')})` : name;
}

/** One line for each lane. */
export function drawWorkflow({ lanes }: Workflow): string {
  const drawn = lanes.map(({ phases }) => phases.map(drawPhase).join(' → '));
  return lanes.length > 1 ? drawn.map((lane) => `⇉ ${lane}`).join('\n') : drawn.join('');
}
