import type { Behaviour, Observed } from '../../core/schemas/behaviour.ts';

const DOUBTS: Record<NonNullable<Behaviour['doubt']>, string> = {
  unstable: 'unstable: a side differs from itself when it is run again',
  unfinished: 'unknown: it ended on neither side',
  not_started: 'unknown: the command could not be started',
  foreign_code: "unknown: it loaded the project's code from outside its checkout",
};

function describeEnd({ exit, limit }: Observed): string {
  if (limit) return `stopped at the limit on ${limit}`;
  return exit === null ? 'no exit code' : `exit ${exit}`;
}

/** As in "changed (exit 0 before, exit 1 after)". */
export function summariseBehaviour({ before, after, changed, doubt }: Behaviour): string {
  const [was, is] = [describeEnd(before), describeEnd(after)];
  const verdict = (doubt && DOUBTS[doubt]) ?? (changed ? 'changed' : 'the same on both sides');
  return `${verdict} (${was === is ? is : `${was} before, ${is} after`})`;
}
