import type { ReactNode } from 'react';
import type { RunDetail, TimedStep } from '../api.ts';
import { numbered } from '../format.ts';
import { Mark, type State, toneOf } from '../parts/Status.tsx';
import { laneName } from './candidates.ts';

type Lane = RunDetail['lanes'][number];
type Phase = Lane['phases'][number];

/**
 * A pass belongs to one candidate, so it lapses with the revision. Only a plan and its approval outlive that.
 * That approval has the same name as the change's, and is told from it by coming before the first build.
 */
function stepsThatCount(steps: TimedStep[], { phases }: Lane, phase: Phase, agents: string[]): TimedStep[] {
  const build = phases.find(({ action }) => action === 'build');
  const isBeforeBuild = build !== undefined && phases.indexOf(phase) < phases.indexOf(build);
  const firstBuild = steps.findIndex((step) => step.phase === build?.name);
  const [early, late] =
    firstBuild < 0 ? [steps, build ? [] : steps] : [steps.slice(0, firstBuild), steps.slice(firstBuild)];
  const ofWork = isBeforeBuild ? early : late.filter(({ revision }) => revision === steps.at(-1)?.revision);
  // An examiner works beside the first build, and its tests outlive every revision.
  const current = phase.action === 'examine' ? steps : ofWork;
  const named = current.filter(
    (step) => step.phase === phase.name && (step.agent === null || agents.includes(step.agent)),
  );
  return phase.action === 'approval' && !isBeforeBuild
    ? ofOneApproval(named, phases.slice(build ? phases.indexOf(build) : 0), phase)
    : named;
}

/** The approvals of a change share a name too. Each is one step, and they are asked for in order. */
function ofOneApproval(steps: TimedStep[], phases: Phase[], phase: Phase): TimedStep[] {
  const namesakes = phases.filter(({ name }) => name === phase.name);
  const place = namesakes.indexOf(phase);
  return steps.slice(place, phase === namesakes.at(-1) ? undefined : place + 1);
}

function Node({ run, lane, phase, agents }: { run: RunDetail; lane: Lane; phase: Phase; agents: string[] }): ReactNode {
  const inLane = run.timeline.filter((step) => step.lane === lane.name);
  const last = stepsThatCount(inLane, lane, phase, agents).at(-1);
  const waitsHere = run.waits.some(({ gate }) => last?.key.startsWith(`${gate}/`));
  const state: State = waitsHere ? 'waiting' : (last?.state ?? 'pending');
  const approver = phase.forTestChanges && !last ? 'if tests change' : 'a person';
  const who = last?.agent ?? agents[0] ?? (phase.action === 'approval' ? approver : 'Hive');
  const isLeftOut = !last && toneOf(run.status) === 'good' && lane.name === (run.winner ?? lane.name);
  const label = isLeftOut ? 'not needed' : who;
  return (
    <div className={`node ${toneOf(state)} ${state}`} aria-current={state === 'running' ? 'step' : undefined}>
      <Mark state={state} />
      <span>
        <strong>{phase.name}</strong>
        <span className="muted">{phase.action === 'build' ? laneName(run, label) : label}</span>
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
