import { Play } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { FailureKind } from '../../../src/core/outcome.ts';
import { hive, type Run, type RunDetail, type Task, useOverview, type Wait } from '../api.ts';
import { formatDuration, useNow } from '../format.ts';
import { type Field, Form } from '../parts/Form.tsx';
import { Markdown } from '../parts/Markdown.tsx';
import { EXPLANATIONS } from '../run/explanations.ts';
import { ChangeApproval, PlanApproval } from './Approval.tsx';

const STOPS: Partial<Record<FailureKind, string>> = {
  rate_limit: 'Out of quota or credit',
  budget: 'At a spending cap',
  no_worker: 'No worker',
};

/** What a waiting or interrupted run wants from a person. */
export function needOf({ status, waits, failure }: RunDetail): string {
  const has = (wanted: Wait['needs']): boolean => waits.some(({ needs }) => needs === wanted);
  if (has('plan')) return 'Plan to approve';
  if (has('change')) return 'Approval';
  if (has('answer')) return 'Question';
  return status === 'interrupted' ? 'Interrupted' : ((failure && STOPS[failure.kind]) ?? 'Paused');
}

function Questions({ run: { id, byLoop, task }, questions }: { run: RunDetail; questions: Wait[] }): ReactNode {
  const isOne = questions.length === 1;
  const isLoopRunning = useOverview().data?.loop.running;
  async function answer(field: Field): Promise<Run | Task> {
    const answers = questions.map(({ gate }) => ({ gate, text: field(gate) ?? '' })).filter(({ text }) => text);
    const [first] = answers;
    if (!first) throw new Error('Answer at least one of the questions.');
    // The loop then goes on with it, and so counts it among its jobs and tells of its landing.
    if (isLoopRunning && byLoop && task && isOne) return hive.answerTask({ id: task, text: first.text });
    return hive.resumeRun({ id, answers });
  }
  return (
    <Form onSubmit={answer} draft={`answers ${id}`}>
      {questions.map(({ gate, agent, message = '' }) => (
        <Fragment key={gate}>
          <div>
            <strong>{agent} asks:</strong>
            <Markdown>{message}</Markdown>
          </div>
          <textarea
            name={gate}
            aria-label={isOne ? 'Your answer' : `Your answer to ${agent}`}
            placeholder="Your answer"
            required={isOne}
          />
        </Fragment>
      ))}
      <div className="row">
        {!isOne && (
          <span className="muted">Each agent gets only its own answer. One without an answer goes on waiting.</span>
        )}
        <button type="submit" className="primary end">
          <Play /> Answer
        </button>
      </div>
    </Form>
  );
}

function Until({ run: { resumesAt, byLoop } }: { run: RunDetail }): ReactNode {
  const now = useNow(30_000);
  if (!resumesAt) return null;
  const left = Date.parse(resumesAt) - now;
  const time = new Date(resumesAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  if (left <= 0) return <p>The wait ended on {time}, so it can go on.</p>;
  return (
    <p>
      It is paused until <strong>{time}</strong>, in{' '}
      {formatDuration(Math.ceil(left / 60_000) * 60_000).replace(/ 0s$/, '')}.{' '}
      {byLoop ? 'A loop that is running then takes it up.' : 'Resume it then.'}
    </p>
  );
}

function Resume({ run }: { run: RunDetail }): ReactNode {
  const { id, failure, waits } = run;
  const prompt = 'A note for the agents, if you like';
  const cause = failure && STOPS[failure.kind] && EXPLANATIONS[failure.kind];
  return (
    <>
      {cause && (
        <p>
          <strong>{waits[0]?.agent ?? `The ${failure.phase} phase`}</strong> {cause.happened}. {cause.advice}
        </p>
      )}
      <p className="text scrolls">
        {failure?.message ?? 'Its process died, or could not go on. Steps that had finished are kept.'}
      </p>
      <Until run={run} />
      <Form className="reply" draft={`resume ${id}`} onSubmit={(field) => hive.resumeRun({ id, note: field('note') })}>
        <textarea name="note" aria-label={prompt} placeholder={prompt} />
        <button type="submit" className="primary">
          <Play /> Resume
        </button>
      </Form>
    </>
  );
}

export function Needs({ run }: { run: RunDetail }): ReactNode {
  const { plan = [], change = [], answer = [] } = Object.groupBy(run.waits, ({ needs }) => needs);
  if (plan.length + change.length + answer.length === 0) return <Resume run={run} />;
  return (
    <>
      {plan.map((wait) => (
        <PlanApproval key={wait.gate} run={run} wait={wait} />
      ))}
      {change.map((wait) => (
        <ChangeApproval key={wait.gate} run={run} wait={wait} />
      ))}
      {answer.length > 0 && <Questions run={run} questions={answer} />}
    </>
  );
}
