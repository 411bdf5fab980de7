import type { Phase, Workflow } from '../../../core/workflow.ts';
import type { Choice } from '../../../operations/runs/choose.ts';
import { indent, lines } from '../terminal.ts';

function drawPhase({ name, agents, panel, forTestChanges }: Phase): string {
  if (forTestChanges) return `${name} (if tests change)`;
  return agents.length > 0 ? `${name} (${agents.join(panel ? ' + ' : ', else ')})` : name;
}

function linkAfter({ action }: Phase, next: Phase | undefined): string {
  if (!next) return '';
  return action === 'examine' && next.action === 'build' ? ' beside ' : ' → ';
}

/** One line for each lane. */
export function drawWorkflow({ lanes }: Workflow): string {
  const drawn = lanes.map(({ phases }) =>
    phases.map((phase, index) => drawPhase(phase) + linkAfter(phase, phases[index + 1])).join(''),
  );
  return lanes.length > 1 ? drawn.map((lane) => `⇉ ${lane}`).join('\n') : drawn.join('');
}

export function renderChoice({
  reading: { intent, confidence, keywords },
  workflow,
}: Pick<Choice, 'reading' | 'workflow'>): string {
  const why = keywords.length > 0 ? `keywords: ${keywords.join(', ')}` : 'no keyword';
  return lines(
    `Intent    ${intent} (confidence ${confidence}; ${why})`,
    `Workflow  ${workflow.name}`,
    indent(drawWorkflow(workflow)),
  );
}
