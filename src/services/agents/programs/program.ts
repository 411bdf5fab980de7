import { describeExit, type Finished, runProcess } from '../../../base/process/run.ts';
import { clip } from '../../../base/text/clip.ts';
import type { Failed } from '../../../core/outcome.ts';
import { failed, passed } from '../../../core/outcome.ts';
import { type Agent, type AgentCall, type AgentResult, MAX_REPLY_CHARACTERS } from '../agent.ts';
import type { ProgramSettings } from '../settings.ts';
import { earlierConversation, saveConversation } from './conversation.ts';
import { Lines, MAX_LINE_CHARACTERS } from './lines.ts';
import { Turn } from './turn.ts';

/** How to start a program for one turn, and how to read it. */
export interface Invocation {
  /** It gets the prompt on stdin. */
  command: string[];
  env?: Record<string, string>;
  /** Each gets whole lines. */
  stdout(line: string): void;
  stderr?(line: string): void;
  /** Runs after the exit, for what can be read only then. */
  finish?(end: Finished): void;
  /** Whether the exit code stands only for an error that the program has overcome. */
  hasRecovered?(end: Finished): boolean;
}

export interface Setup {
  bin: string;
  /** The configured model and extra arguments. */
  options: string[];
  /** The environment that the program will have. */
  env: NodeJS.ProcessEnv;
  /** Tells the user that the key in this variable is billed, unless the agent's own settings chose it. */
  bills(variable: string): void;
}

export type Program = (turn: Turn, setup: Setup) => Invocation | Promise<Invocation>;

export function programAgent(settings: ProgramSettings, program: Program): Agent {
  return {
    async call(call: AgentCall): Promise<AgentResult> {
      const turn = new Turn(call, earlierConversation(call));
      const result = await takeTurn(settings, program, turn);
      const conversationGone =
        turn.earlier && !turn.session && !turn.stopped && result.outcome === 'failed' && result.kind !== 'rate_limit';
      if (!conversationGone || call.signal.aborted) return result;
      call.log('The earlier conversation is gone; starting a new one.\n');
      return takeTurn(settings, program, new Turn(call));
    },
  };
}

async function takeTurn(settings: ProgramSettings, program: Program, turn: Turn): Promise<AgentResult> {
  const { call } = turn;
  const env = { ...settings.env, ...call.env };
  turn.model = settings.model;
  const invocation = await program(turn, {
    bin: settings.bin ?? settings.type,
    options: [...(settings.model ? ['--model', settings.model] : []), ...(settings.args ?? [])],
    env: { ...process.env, ...env },
    bills(variable) {
      if (!process.env[variable] || settings.env?.[variable] !== undefined) return;
      call.notice?.(`It bills the key in ${variable}, even if you are signed in. Unset that to use your login.`);
    },
  });
  const lines = { stdout: new Lines(), stderr: new Lines() };

  function read(output: string, stream: 'stdout' | 'stderr'): void {
    // The adapter logs events in words; here they only show that the program is alive.
    call.log(stream === 'stderr' ? output : '');
    for (const line of lines[stream].add(output)) invocation[stream]?.(line);
    if (lines.stdout.overflowed) {
      turn.stop(failed('bad_reply', `${settings.type} printed a line of over ${MAX_LINE_CHARACTERS} characters.`));
    }
  }

  const end = await runProcess({
    command: invocation.command,
    cwd: call.cwd,
    env: { ...env, ...invocation.env },
    input: asMessage((turn.earlier && call.sequel) || call.prompt),
    signal: AbortSignal.any([call.signal, turn.stopSignal]),
    onOutput: read,
  });
  read('\n', 'stdout');
  const wasRetrying = turn.patience.errorsInARow > 0;
  turn.patience.reset();
  invocation.finish?.(end);
  const failure = failureOf(settings.type, turn, invocation.hasRecovered?.(end) ? { ...end, code: 0 } : end);
  const conversation = conversationOf(turn);
  if (!failure) {
    const { text, refusals } = turn;
    return passed({ text, ...(conversation && { conversation }), ...(refusals.length > 0 && { refusals }) });
  }
  if (failure.kind === 'rate_limit' && conversation) return { ...failure, conversation };
  return failure.kind === 'provider' && wasRetrying ? { ...failure, transient: true } : failure;
}

function conversationOf({ call, session, earlier, totals }: Turn): string | undefined {
  // A program that was stopped has told no totals, and its session still holds the earlier ones.
  return session && saveConversation(call, session, { ...earlier?.totals, ...totals });
}

function failureOf(name: string, { stopped, ending, text }: Turn, end: Finished): Failed | undefined {
  const failure = stopped ?? (ending === 'completed' ? undefined : ending);
  if (failure) return { ...failure, message: clip(failure.message, 2000) };
  if (end.code !== 0 || !ending) {
    const cause = clip((end.stderrTail.trim() || end.tail).trim(), 2000);
    const unfinished = ending ? '' : ' before it finished its turn';
    return failed('crash', `${name} ${describeExit(end)}${unfinished}${cause ? `: ${cause}` : '.'}`);
  }
  if (text.length <= MAX_REPLY_CHARACTERS) return undefined;
  return failed('bad_reply', `The reply is longer than the limit of ${MAX_REPLY_CHARACTERS} characters.`);
}

/** A prompt that starts with a slash would run as one of the program's own commands, with no model call. */
function asMessage(prompt: string): string {
  return /^\s*\//.test(prompt) ? `Your task:\n${prompt}` : prompt;
}
