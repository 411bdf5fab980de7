import { useQuery } from '@tanstack/react-query';
import { SquareTerminal } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { hive, queries, type RunDetail, type TimedStep } from '../api.ts';
import { Loaded } from '../parts/Loaded.tsx';
import { Empty } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';
import { Mark } from '../parts/Status.tsx';
import { roundName } from './candidates.ts';
import { isApproval } from './status.ts';

const POLL_MS = 400;
const CHARACTERS_SHOWN = 300_000;

type Logged = Pick<TimedStep, 'key' | 'state'>;

export function logAddress(id: string, step: string): string {
  return `/runs/${id}/logs?step=${encodeURIComponent(step)}`;
}

interface Tail {
  cleaned: boolean;
  text: string;
  next: number;
  /** Whether the step still ran when this was read, so that more may come. */
  isGrowing: boolean;
}

async function extend(id: string, { key, state }: Logged, known: Tail | undefined): Promise<Tail> {
  let { text = '', next = 0, cleaned = false } = known ?? {};
  for (let more = true; more; ) {
    const piece = await hive.getLog({ id, step: key, from: next });
    text = `${text}${piece.text}`.slice(-CHARACTERS_SHOWN);
    ({ next, more, cleaned } = piece);
  }
  return { text, next, cleaned, isGrowing: state === 'running' };
}

function Log({ id, step }: { id: string; step: Logged }): ReactNode {
  const queryKey = ['log', id, step.key];
  const query = useQuery({
    queryKey,
    queryFn: () => extend(id, step, queries.getQueryData(queryKey)),
    refetchInterval: ({ state }) => (step.state === 'running' || state.data?.isGrowing) && POLL_MS,
  });
  return (
    <Loaded query={query}>
      {({ text, cleaned }) => (
        <div className="card log" role="log">
          <pre>
            {text.length === CHARACTERS_SHOWN && `[This is the end of the log. "hive logs ${id}" prints it all.]\n`}
            {text || (cleaned ? 'This log was cleaned: "hive clean" has removed it.' : 'It has printed nothing.')}
          </pre>
        </div>
      )}
    </Loaded>
  );
}

/** Follows the newest step until one is chosen. */
export function Logs({ run }: { run: RunDetail }): ReactNode {
  const [wanted, choose] = useParameter('step');
  const started = run.timeline.filter((step) => !isApproval(run, step));
  const steps = [...new Map(started.map((step) => [step.key, step])).values()];
  const tests = run.lanes.some(({ phases }) => phases.some(({ action }) => action === 'test'));
  const base: Logged = { key: 'base', state: run.status === 'running' ? 'running' : 'stopped' };
  const newest = steps.findLast(({ lane }) => lane === (run.winner ?? lane));
  const shown = [...steps, base].find(({ key }) => key === wanted) ?? newest;
  if (!shown) {
    return (
      <Empty Icon={SquareTerminal} title="No log">
        Each step's prompt and output show up here as they are written.
      </Empty>
    );
  }
  return (
    <div className="logs">
      <fieldset aria-label="Step">
        {[...Map.groupBy(steps, (step) => roundName(run, step))].map(([heading, round]) => (
          <Fragment key={heading}>
            <h3>{heading}</h3>
            {round.map(({ key, phase, agent, state }) => (
              <button key={key} type="button" aria-pressed={key === shown.key} onClick={() => choose(key)}>
                <Mark state={state} /> {phase} <span className="muted">{agent}</span>
              </button>
            ))}
          </Fragment>
        ))}
        {tests && (
          <button type="button" aria-pressed={shown === base} onClick={() => choose(base.key)}>
            Checks on the base
          </button>
        )}
      </fieldset>
      <Log key={shown.key} id={run.id} step={shown} />
    </div>
  );
}
