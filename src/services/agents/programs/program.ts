import { describeExit, type Finished, runProcess } from '../../../base/process/run.ts';
import { clip, firstLine } from '../../../base/text/clip.ts';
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
}

export interface Setup {
  bin: string;
  /** The configured model and extra arguments. */
  options: string[];
  /** The environment that the program will have. */
  env: NodeJS.ProcessEnv;
}

export type Program = (turn: Turn, setup: Setup) => Invocation | Promise<Invocation>;

export function programAgent(settings: ProgramSettings, program: Program): Agent {
  return {
    async call(call: AgentCall): Promise<AgentResult> {
      const turn = new Turn(call, earlierConversation(call));
      const result = await takeTurn(settings, program, turn);
      const conversationGone = turn.earlier && !turn.session && !turn.stopped && result.outcome === 'failed';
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
    input: asMessage(call.prompt),
    signal: AbortSignal.any([call.signal, turn.stopSignal]),
    onOutput: read,
  });
  read('\n', 'stdout');
  invocation.finish?.(end);
  return judge(settings.type, turn, end);
}

function judge(name: string, turn: Turn, end: Finished): AgentResult {
  const { call, ending, text, session } = turn;
  const failure = turn.stopped ?? (ending === 'completed' ? undefined : ending);
  if (failure) return { ...failure, message: clip(failure.message, 2000) };
  if (end.code !== 0 || !ending) {
    const cause = clip((end.stderrTail.trim() || end.tail).trim(), 2000);
    const unfinished = ending ? '' : ' before it finished its turn';
    return failed('crash', `${name} ${describeExit(end)}${unfinished}${cause ? `: ${cause}` : '.'}`);
  }
  // In a read-only call a refusal is Hive's own doing, and the answer that follows it still counts.
  if (turn.denied && call.access === 'write') {
    const remedy = `Allow it in the settings of ${name}, or with "args" in hive.yaml.`;
    return failed('denied', `${name} was refused a tool: ${firstLine(turn.denied, 300)}. ${remedy}`);
  }
  if (text.length > MAX_REPLY_CHARACTERS) {
    return failed('bad_reply', `The reply is longer than the limit of ${MAX_REPLY_CHARACTERS} characters.`);
  }
  return passed({ text, ...(session && { conversation: saveConversation(call, session, turn.totals) }) });
}

/** A prompt that starts with a slash would run as one of the program's own commands, with no model call. */
function asMessage(prompt: string): string {
  return /^\s*\//.test(prompt) ? `Your task:\n${prompt}` : prompt;
}
