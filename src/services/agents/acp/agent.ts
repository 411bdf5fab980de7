import { setTimeout as sleep } from 'node:timers/promises';
import { describeExit } from '../../../base/process/run.ts';
import { startProcess } from '../../../base/process/start.ts';
import { clip } from '../../../base/text/clip.ts';
import { failed } from '../../../core/outcome.ts';
import type { Agent, AgentCall, AgentResult } from '../agent.ts';
import type { AcpSettings } from '../settings.ts';

/** How long an agent has to save its session and leave once its input is closed. */
const GOODBYE_MS = 1000;
const CAUSE_CHARACTERS = 2000;

export function acpAgent(settings: AcpSettings): Agent {
  return {
    async call(call: AgentCall): Promise<AgentResult> {
      const { converse } = await import('./client.ts');
      const stop = new AbortController();
      const child = startProcess({
        command: settings.command,
        cwd: call.cwd,
        env: { ...settings.env, ...call.env },
        signal: AbortSignal.any([call.signal, stop.signal]),
      });
      let stderr = '';
      child.stderr.setEncoding('utf8').on('data', (text: string) => {
        stderr = clip(stderr + text, CAUSE_CHARACTERS);
        call.log(text);
      });

      const talk = converse(child, call, settings.authMethod).finally(async () => {
        child.stdin.end();
        await Promise.race([child.exit, sleep(GOODBYE_MS, undefined, { ref: false })]).finally(() => stop.abort());
      });
      const [result, exit] = await Promise.all([talk, child.exit]);
      const cause = stderr.trim() ? `: ${stderr.trim()}` : '.';
      return result ?? failed('crash', `The agent ${describeExit(exit)} before it had answered${cause}`);
    },
  };
}
