import { describeExit, type Job, runProcess } from '../../base/process/run.ts';
import { clip, firstLine } from '../../base/text/clip.ts';
import { failed, passed } from '../../core/outcome.ts';
import { type Agent, type AgentCall, type AgentResult, MAX_REPLY_CHARACTERS } from './agent.ts';
import type { CommandSettings } from './settings.ts';

export function commandAgent(settings: CommandSettings): Agent {
  return {
    async call(call: AgentCall): Promise<AgentResult> {
      let text = '';
      const tooLong = new AbortController();
      const job: Job = {
        command: settings.command,
        cwd: call.cwd,
        env: { ...settings.env, ...call.env },
        input: call.prompt,
        signal: AbortSignal.any([call.signal, tooLong.signal]),
        onOutput(output, stream) {
          call.log(output);
          if (stream === 'stderr') call.activity(firstLine(output, 80));
          else if (text.length + output.length > MAX_REPLY_CHARACTERS) tooLong.abort();
          else text += output;
        },
      };
      const end = await runProcess(call.confine?.(job) ?? job);
      if (tooLong.signal.aborted) {
        return failed('bad_reply', `The reply is longer than the limit of ${MAX_REPLY_CHARACTERS} characters.`);
      }
      if (end.code === 0) return passed({ text });
      const cause = clip((end.stderrTail.trim() || end.tail).trim(), 2000);
      return failed('crash', `The agent ${describeExit(end)}${cause ? `: ${cause}` : '.'}`);
    },
  };
}
