import { describeRound } from '../../../base/text/behaviour.ts';
import { firstLine } from '../../../base/text/clip.ts';
import { formatDuration } from '../../../base/text/duration.ts';
import { plain } from '../../../base/text/plain.ts';
import { formatTokens } from '../../../base/text/spend.ts';
import type { StepOutcome } from '../../../core/engine.ts';
import type { Listener, Notice, RunEvent, StepName } from '../../../core/events.ts';
import type { Usage } from '../../../core/schemas/usage.ts';
import { spendOf } from '../../../core/usage.ts';
import { paint, tell } from '../terminal.ts';

function textOf({ text, inTerminal }: Notice): string {
  return inTerminal ? `${text} ${inTerminal}` : text;
}

export interface ProgressView {
  onEvent: Listener;
  onNotice(text: string): void;
  /** Shows a text under the live lines. */
  setFooter(text: string): void;
  close(): void;
}

interface LiveStep extends StepName {
  run: string;
  since: number;
  /** When its progress last got a plain line. */
  printed?: number;
  activity?: string;
  usage?: Usage;
}

const SPINNER = [...'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'];
const FRAME_MS = 100;
const PLAIN_PROGRESS_MS = 15_000;
const MARKS = { passed: ['green', '✓'], rejected: ['yellow', '↩'], failed: ['red', '✗'] } as const;

export function markOf(outcome: StepOutcome['outcome'], stream?: NodeJS.WriteStream): string {
  const [style, mark] = MARKS[outcome];
  return paint(style, mark, stream);
}

function summaryOf(outcome: StepOutcome): string {
  if (outcome.outcome !== 'passed') return `${outcome.kind}: ${outcome.message}`;
  const { value } = outcome;
  if ('plan' in value) return value.plan.summary;
  if ('probing' in value && value.probing) return describeRound(value.probing);
  if ('reviews' in value) return `score ${value.reviews[0]?.score}`;
  if ('milestone' in value) return value.milestone?.title ?? 'no further milestone';
  if ('exam' in value) return `${value.exam.length} test file${value.exam.length === 1 ? '' : 's'}`;
  if (!('evidence' in value)) return '';
  const checks = value.evidence.checks.map(
    ({ name, counts }) => `${name}: ${counts ? `${counts.passed} passed` : 'ok'}`,
  );
  return checks.join(', ') || 'no check to run';
}

function stepLine(mark: string, { phase, agent, usage }: Omit<LiveStep, 'since'>, ms: number, detail: string): string {
  const { tokens } = spendOf(usage ? [usage] : []);
  const figures = [formatDuration(ms).padStart(7), ...(tokens === null ? [] : [formatTokens(tokens)])].join('  ');
  const dim = paint('dim', figures, process.stderr);
  return `${mark} ${phase.padEnd(9)} ${(agent ?? '').padEnd(8)} ${dim}  ${plain(detail)}`.trimEnd();
}

function endLine(event: Extract<RunEvent, { type: 'step.finished' | 'step.stopped' }>): string {
  if (event.type === 'step.stopped') return stepLine('-', event, event.ms, 'stopped');
  return stepLine(
    markOf(event.outcome.outcome, process.stderr),
    event,
    event.ms,
    firstLine(summaryOf(event.outcome), 200),
  );
}

/** Shows runs on stderr as they go: a live line for each step on a terminal, plain lines anywhere else. */
export async function showProgress({ manyRuns = false } = {}): Promise<ProgressView> {
  const { stderr } = process;
  const isLive = stderr.isTTY && process.env.TERM !== 'dumb';
  const frame = isLive ? (await import('log-update')).createLogUpdate(stderr, { showCursor: true }) : undefined;
  const live = new Map<string, LiveStep>();
  let footer = '';
  const prefix = (run: string): string => (manyRuns ? `${paint('dim', run, stderr)} ` : '');

  function draw(): void {
    const spinner = paint('cyan', SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length] ?? '', stderr);
    const room = Math.max(10, stderr.columns - 56);
    const rows = [...live.values()].map(
      (step) =>
        prefix(step.run) + stepLine(spinner, step, Date.now() - step.since, firstLine(step.activity ?? '', room)),
    );
    if (rows.length > 0) frame?.([...rows, ...(footer ? [footer] : [])].join('\n'));
  }
  function print(line: string): void {
    frame?.clear();
    stderr.write(`${line}\n`);
    if (frame) draw();
  }
  function printSlowCheck(step: LiveStep | undefined, now: number): void {
    if (step?.action !== 'test' || now - (step.printed ?? step.since) < PLAIN_PROGRESS_MS) return;
    step.printed = now;
    print(prefix(step.run) + stepLine('…', step, now - step.since, step.activity ?? ''));
  }
  const onNotice = (text: string): void => print(`${paint('yellow', '!', stderr)} ${plain(text)}`);

  function onEvent(event: RunEvent): void {
    const id = `${event.run} ${'key' in event ? event.key : ''}`;
    switch (event.type) {
      case 'run.started':
        print(`${paint('bold', `Run ${event.run}`, stderr)}  ${plain(event.title)}`);
        break;
      case 'notice':
        onNotice(textOf(event));
        break;
      case 'step.started':
        live.set(id, { ...event, since: event.at });
        if (!frame) print(`${prefix(event.run)}… ${event.phase.padEnd(9)} ${event.agent ?? ''}`.trimEnd());
        break;
      case 'step.progress':
        Object.assign(live.get(id) ?? {}, event);
        if (!frame) printSlowCheck(live.get(id), event.at);
        break;
      case 'step.finished':
      case 'step.stopped':
        live.delete(id);
        print(prefix(event.run) + endLine(event));
    }
  }

  const timer = frame && setInterval(draw, FRAME_MS);
  function close(): void {
    clearInterval(timer);
    frame?.clear();
  }
  function setFooter(text: string): void {
    footer = text;
    draw();
  }
  return { onEvent, onNotice, setFooter, close };
}

/** For work that has no steps to show, such as checking a merge. */
export function tellActivity(event: RunEvent): void {
  if (event.type === 'step.progress' && event.activity) tell(`… ${event.activity}`);
  if (event.type === 'notice') tell(textOf(event));
}
