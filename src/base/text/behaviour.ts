import type { StepOutcome } from '../../core/engine.ts';
import type { Behaviour, Probe } from '../../core/schemas/behaviour.ts';
import type { Probing } from '../../core/schemas/facts.ts';
import { summariseBehaviour } from './behaviour-summary.ts';
import { clip } from './clip.ts';
import { plain } from './plain.ts';

/** The lines that differ come first, since the rest is often long and mostly warnings. */
export function describeBehaviour(behaviour: Behaviour, characters: number): string {
  const { name, difference, after } = behaviour;
  const shown = new Set(difference.split('\n').map((line) => line.slice(2)));
  const rest = after.output.split('\n').filter((line) => !shown.has(line));
  const output = clip((difference ? rest.join('\n') : after.output).trimEnd(), characters);
  const parts = [
    `Probe "${name}": ${summariseBehaviour(behaviour)}`,
    difference && `Lines that differ (- on the base, + on the new code):\n${difference}`,
    difference
      ? output && `The new code's other lines:\n${output}`
      : `Output on the new code:\n${output || '(nothing)'}`,
  ];
  return plain(parts.filter(Boolean).join('\n'));
}

/** All that is needed to run it by hand. */
export function describeProbe({ run, files = [] }: Probe): string {
  return [`Command: ${run}`, ...files.map(({ path, content }) => `File ${path}:\n${content.trimEnd()}`)].join('\n');
}

/** For the step in which a reviewer ran probes instead of giving a verdict. */
export function describeRound({ inspection, latest }: Probing): string {
  const changed = inspection.behaviour.filter(({ name, changed }) => changed && latest.includes(name));
  const count = `no verdict yet, ${latest.length} probe${latest.length === 1 ? '' : 's'} run`;
  return changed.length > 0 ? `${count}; changed: ${changed.map(({ name }) => name).join(', ')}` : count;
}

/** Why a step did not pass, or that it gave no verdict yet. */
export function stepMessage(outcome: StepOutcome): string | undefined {
  if (outcome.outcome !== 'passed') return outcome.message;
  return 'probing' in outcome.value && outcome.value.probing ? describeRound(outcome.value.probing) : undefined;
}
