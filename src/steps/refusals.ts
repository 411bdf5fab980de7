import { firstLine } from '../base/text/clip.ts';
import { type Failed, failed } from '../core/outcome.ts';
import type { Refusal } from '../services/agents/agent.ts';

const MAX_LISTED = 10;

/** One sentence or two for each tool that an agent was refused, without repeats. */
export function describeRefusals(agent: string | null, refusals: Refusal[] = []): string[] {
  const all = refusals.map(({ tool, advice = '' }) =>
    `${agent} was refused: ${firstLine(tool, 200)}. ${advice}`.trim(),
  );
  const distinct = [...new Set(all)];
  const more = distinct.length - MAX_LISTED;
  return more > 0 ? [...distinct.slice(0, MAX_LISTED), `${agent} was refused ${more} more.`] : distinct;
}

/** For a step that was refused a tool and then had nothing to show. `lack` says what is missing. */
export function denied(lack: string, notices: string[]): Failed {
  return failed('denied', `${notices.join('\n')}\n${lack}`);
}
