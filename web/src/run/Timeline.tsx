import { Clock } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunDetail, TimedStep } from '../api.ts';
import { formatDuration, numbered, useNow } from '../format.ts';
import { Card, Empty } from '../parts/Page.tsx';
import { Mark, toneOf } from '../parts/Status.tsx';
import { roundName } from './candidates.ts';
import { Findings } from './Findings.tsx';
import { logAddress } from './Logs.tsx';
import { isApproval } from './status.ts';

interface Bar {
  step: TimedStep;
  from: number;
  ms: number;
}

/** Time in which nothing ran is left out, or a night's wait for a person would squeeze the rest to nothing. */
function layOut(run: RunDetail, now: number): Bar[] {
  let [busyUntil, idle] = [0, 0];
  return run.timeline.map((step) => {
    const soFar = step.state === 'running' ? Math.max(0, now - step.startedAt) : 0;
    const ms = isApproval(run, step) ? 0 : (step.ms ?? soFar);
    idle += Math.max(0, step.startedAt - busyUntil);
    busyUntil = Math.max(busyUntil, step.startedAt + ms);
    return { step, from: step.startedAt - idle, ms };
  });
}

function Row({ run, bar: { step, from, ms }, total }: { run: RunDetail; bar: Bar; total: number }): ReactNode {
  const { key, phase, agent, state, message, findings } = step;
  const isPersons = isApproval(run, step);
  const style = { left: `${(from / total) * 100}%`, width: `${(ms / total) * 100}%` };
  return (
    <div className="step">
      <span className="row name">
        <Mark state={state} />
        {isPersons ? phase : <Link href={logAddress(run.id, key)}>{phase}</Link>}
        <span className="muted">{agent}</span>
      </span>
      <span className="track">
        <i className={toneOf(state)} style={style} />
      </span>
      <span className="muted took">{ms > 0 ? formatDuration(ms) : state}</span>
      {(message || findings.length > 0) && (
        <div className="detail">
          {message && <p className="text scrolls muted">{message}</p>}
          <Findings findings={findings} about={{ id: run.id, commit: step.commit }} />
        </div>
      )}
    </div>
  );
}

export function Timeline({ run }: { run: RunDetail }): ReactNode {
  const bars = layOut(run, useNow(run.status === 'running' ? 500 : undefined));
  const total = Math.max(1, ...bars.map(({ from, ms }) => from + ms));
  const rounds = Map.groupBy(bars, ({ step }) => roundName(run, step));
  return (
    <>
      {bars.length === 0 ? (
        <Empty Icon={Clock} title="No step has started">
          Each step shows up here as it begins.
        </Empty>
      ) : (
        <section className="card timeline" aria-label="Timeline">
          {[...rounds].map(([heading, round]) => (
            <Fragment key={heading}>
              <h3>{heading}</h3>
              {round.map((bar) => (
                <Row key={`${bar.step.key} ${bar.step.startedAt}`} run={run} bar={bar} total={total} />
              ))}
            </Fragment>
          ))}
        </section>
      )}
      {run.notes.length > 0 && (
        <Card title="Notes">
          {numbered(run.notes).map(([key, note]) => (
            <p key={key} className="text muted">
              {note}
            </p>
          ))}
        </Card>
      )}
    </>
  );
}
