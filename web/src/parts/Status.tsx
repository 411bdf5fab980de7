import {
  Ban,
  Circle,
  CircleAlert,
  CircleCheck,
  CirclePause,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  Undo2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run, Task, TimedStep } from '../api.ts';
import { ago, useNow } from '../format.ts';

export type State = Run['status'] | Task['state'] | TimedStep['state'] | 'pending';

const LOOKS: Record<State, [tone: string, Icon: LucideIcon]> = {
  verified: ['good', CircleCheck],
  checked: ['good', CircleCheck],
  answered: ['good', CircleCheck],
  unchanged: ['good', CircleCheck],
  completed: ['good', CircleCheck],
  passed: ['good', CircleCheck],
  done: ['good', CircleCheck],
  running: ['busy', LoaderCircle],
  active: ['busy', LoaderCircle],
  waiting: ['warn', CirclePause],
  blocked: ['warn', CirclePause],
  interrupted: ['warn', CircleAlert],
  unverified: ['warn', CircleAlert],
  rejected: ['warn', Undo2],
  failed: ['bad', CircleX],
  cancelled: ['calm', Ban],
  closed: ['calm', Ban],
  stopped: ['calm', CirclePause],
  open: ['calm', Circle],
  pending: ['calm', Circle],
};

export function toneOf(state: State): string {
  return LOOKS[state][0];
}

export function Mark({ state }: { state: State }): ReactNode {
  const [tone, Icon] = LOOKS[state];
  return <Icon className={`mark ${tone}`} role="img" aria-label={state} />;
}

export function Status({ state }: { state: State }): ReactNode {
  const [tone, Icon] = LOOKS[state];
  return (
    <span className={`pill status ${tone}`}>
      <Icon /> {state}
    </span>
  );
}

export function When({ time }: { time: string }): ReactNode {
  const now = useNow(30_000);
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time, now)}
    </time>
  );
}
