import type { Plan } from '../../core/schemas/facts.ts';

function item(marker: string, text: string): string {
  return `${marker}${text.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}`;
}

/** The form in which a plan is shown to people and agents, and in which people edit it. */
export function formatPlan({ summary, steps, acceptance, text }: Plan): string {
  const numbered = steps.map((step, index) => item(`${index + 1}. `, step)).join('\n');
  const criteria = acceptance.length > 0 && `Done when:\n${acceptance.map((one) => item('- ', one)).join('\n')}`;
  return text ?? [summary, numbered, criteria].filter(Boolean).join('\n\n');
}
