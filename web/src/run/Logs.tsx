import { useQuery } from '@tanstack/react-query';
import { SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { hive, queries, type RunDetail, type TimedStep } from '../api.ts';
import { Loaded } from '../parts/Loaded.tsx';
import { Empty } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';
import { Mark } from '../parts/Status.tsx';

const POLL_MS = 400;
const CHARACTERS_SHOWN = 300_000;

interface Tail {
  text: string;
  next: number;
  /** Whether the step still ran when this was read, so that more may come. */
  isGrowing: boolean;
}

async function extend(id: string, { key, state }: TimedStep, known: Tail | undefined): Promise<Tail> {
  let { text = '', next = 0 } = known ?? {};
  for (let more = true; more; ) {
    const piece = await hive.getLog({ id, step: key, from: next });
    text = `${text}${piece.text}`.slice(-CHARACTERS_SHOWN);
    ({ next, more } = piece);
  }
  return { text, next, isGrowing: state === 'running' };
}

function Log({ id, step }: { id: string; step: TimedStep }): ReactNode {
  const queryKey = ['log', id, step.key];
  const query = useQuery({
    queryKey,
    queryFn: () => extend(id, step, queries.getQueryData(queryKey)),
    refetchInterval: ({ state }) => (step.state === 'running' || state.data?.isGrowing) && POLL_MS,
  });
  return (
    <Loaded query={query}>
      {({ text }) => (
        <div className="card log" role="log">
          <pre>
            {text.length === CHARACTERS_SHOWN && `[This is the end of the log. "hive logs ${id}" prints it all.]\n`}
            {text || 'It has printed nothing.'}
          </pre>
        </div>
      )}
    </Loaded>
  );
}

/** Follows the newest step until one is chosen. */
export function Logs({ run }: { run: RunDetail }): ReactNode {
  const [wanted, choose] = useParameter('step');
  const started = run.timeline.filter(({ phase }) => phase !== 'approval');
  const steps = [...new Map(started.map((step) => [step.key, step])).values()];
  const shown = steps.find(({ key }) => key === wanted) ?? steps.at(-1);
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
        {steps.map(({ key, phase, agent, state }) => (
          <button key={key} type="button" aria-pressed={key === shown.key} onClick={() => choose(key)}>
            <Mark state={state} /> {phase} <span className="muted">{agent}</span>
          </button>
        ))}
      </fieldset>
      <Log key={shown.key} id={run.id} step={shown} />
    </div>
  );
}
