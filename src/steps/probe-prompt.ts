// What a reviewer is told about probes.
import { describeBehaviour, describeProbe } from '../base/text/behaviour.ts';
import type { Behaviour } from '../core/schemas/behaviour.ts';
import type { Inspection, Probing } from '../core/schemas/facts.ts';
import { type Part, section } from './prompt.ts';
import { MAX_PROBES_A_ROUND } from './review-reply.ts';

const OUTPUT_CHARACTERS = 2500;

export const METHOD = `The usual fault is a change that passes the tests and is wrong. Reading misses it, so run the code \
before you judge a change in behaviour:
1. From the task alone, list what it demands.
2. Find what else passes through the changed lines: other callers, subclasses, and other kinds of value, such as empty, \
null, negative or of another type. Probe that it behaves as before.
3. Probe the siblings of the task's example: another operator, class, sign, or order of arguments. The example itself \
nearly always works, so give it one line.
4. Find where the reported fault arises. If the change only guards a caller or catches the error, probe another way \
to the same cause.
5. Where the change touches stored data, formats, settings or a public interface, ask what becomes of data and callers \
that exist already, and what must happen at deployment.

Then give each finding its kind:
- "regression": something that worked on the base is now wrong, crashes or is lost, and the task did not ask for that. \
Send the work back. Another wording or an equally right form is none.
- "unmet": the task demands it, in its words or as a plain case of the fault that it reports, and the code does not do \
it. So is a fix that hides the symptom while a probe still reaches its cause. Send the work back.
- "sibling": a like fault that the base has too and that the task does not ask about. It is a note: pass the work, and \
attach no test.`;

export function probeForm(left: number, time: string): string {
  return `To run code, reply with probes instead of a verdict. Hive runs each command at the root of a clean checkout of \
the base and of the new code, shows you what differs, and asks you again. You have ${left} such round${left === 1 ? '' : 's'} \
left, of up to ${MAX_PROBES_A_ROUND} probes. A probe has ${time} and no network, and its files are never committed. Write \
scripts that only print: many cases in one, each on a labelled line, with its error caught and printed in a few words. \
Print no times, addresses or stack traces, and keep build tools quiet. For that, end your reply with:
{"probes": [{"name": "short name", "run": "shell command", "files": [{"path": "from the root", "content": "..."}]}]}`;
}

export const NO_MORE_PROBES = 'No further probes will run. Give your verdict now.';

function describeAll(behaviour: Behaviour[], describe: (each: Behaviour) => Part[]): string {
  const changedFirst = behaviour.toSorted((a, b) => Number(b.changed === true) - Number(a.changed === true));
  return changedFirst.map((each) => describe(each).filter(Boolean).join('\n')).join('\n\n');
}

function describeShortfall({ notProbed }: Inspection, probing: Probing | undefined): Part {
  return notProbed ?? (Boolean(probing?.leftOut) && `Only the first ${MAX_PROBES_A_ROUND} probes of your reply ran.`);
}

/** For a reviewer that remembers nothing. `last` is what it saw of an earlier version of the work. */
export function describeProbes(
  inspection: Inspection,
  probing: Probing | undefined,
  last: Inspection | undefined,
): Part[] {
  const sinceLast = ({ name, run, after }: Behaviour): Part => {
    const was =
      last?.tree !== inspection.tree && last?.behaviour.find((each) => each.name === name && each.run === run);
    if (!was || probing?.latest.includes(name)) return false;
    const isSame = was.after.output === after.output && was.after.exit === after.exit;
    return `Run again on this revision: the new code's result ${isSame ? 'is as at' : 'has changed since'} your last review.`;
  };
  return [
    section('your_notes_so_far', probing?.notes),
    section(
      'results_of_your_probes',
      describeAll(inspection.behaviour, (each) => [
        describeBehaviour(each, OUTPUT_CHARACTERS),
        sinceLast(each),
        describeProbe(each),
      ]),
    ),
    describeShortfall(inspection, probing),
  ];
}

/** For a reviewer that goes on in its conversation. */
export function describeLatestProbes(probing: Probing): Part[] {
  const latest = probing.inspection.behaviour.filter(({ name }) => probing.latest.includes(name));
  return [
    section(
      'results_of_your_probes',
      describeAll(latest, (each) => [describeBehaviour(each, OUTPUT_CHARACTERS)]),
    ),
    describeShortfall(probing.inspection, probing),
  ];
}
