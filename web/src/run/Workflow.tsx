import type { ReactNode } from 'react';
import type { RunDetail, TimedStep } from '../api.ts';
import { numbered } from '../format.ts';
import { Mark, type State, toneOf } from '../parts/Status.tsx';

type Lane = RunDetail['lanes'][number];
type Phase = Lane['phases'][number];

/** A pass belongs to one candidate, so it lapses with the revision. Only a plan outlives that. */
function stepsThatCount(steps: TimedStep[], phase: Phase, agents: string[]): TimedStep[] {
  const revision = steps.at(-1)?.revision;
  return steps.filter(
    (step) =>
      step.phase === phase.name &&
      (step.agent === null || agents.includes(step.agent)) &&
      (phase.action === 'plan' || step.revision === revision),
  );
}

function Node({ run, lane, phase, agents }: { run: RunDetail; lane: Lane; phase: Phase; agents: string[] }): ReactNode {
  const inLane = run.timeline.filter((step) => step.lane === lane.name);
  const last = stepsThatCount(inLane, phase, agents).at(-1);
  const waitsHere = run.status === 'waiting' && last?.state === 'stopped';
  const state: State = waitsHere ? 'waiting' : (last?.state ?? 'pending');
  const who = last?.agent ?? agents[0] ?? (phase.action === 'approval' ? 'a person' : 'Hive');
  return (
    <div className={`node ${toneOf(state)} ${state}`} aria-current={state === 'running' ? 'step' : undefined}>
      <Mark state={state} />
      <span>
        <strong>{phase.name}</strong>
        <span className="muted">{who}</span>
      </span>
    </div>
  );
}

/** One row a lane; the members of a panel stand above each other. */
export function Workflow({ run }: { run: RunDetail }): ReactNode {
  return (
    <section className="card workflow" aria-label="Workflow">
      {run.lanes.map((lane) => (
        <ol key={lane.name}>
          {numbered(lane.phases).map(([key, phase]) => (
            <li key={key}>
              <div className="seats">
                {(phase.panel ? phase.agents.map((agent) => [agent]) : [phase.agents]).map((agents) => (
                  <Node key={agents.join()} run={run} lane={lane} phase={phase} agents={agents} />
                ))}
              </div>
            </li>
          ))}
        </ol>
      ))}
    </section>
  );
}
