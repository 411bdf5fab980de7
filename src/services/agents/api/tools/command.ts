import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { describeExit, type Job, runProcess } from '../../../../base/process/run.ts';
import { clip } from '../../../../base/text/clip.ts';
import { withoutModelKeys } from '../model-keys.ts';
import { defineTool } from './tool.ts';

const DEFAULT_SECONDS = 120;
/** Under the default idle timeout, so that a silent command costs the model one turn and not the whole step. */
const MAX_SECONDS = 540;

export const runCommand = defineTool({
  description:
    'Runs a shell command in the root of the checkout, without input, and shows the end of its output. ' +
    'Whatever it leaves running is ended.',
  inputSchema: z.object({
    command: z.string().min(1),
    timeout: z.number().optional().describe(`In seconds: ${DEFAULT_SECONDS} by default, ${MAX_SECONDS} at most`),
  }),
  label: (input) => `Run ${input.command}`,
  async run(input, { call, limit, keyVariable }): Promise<string> {
    const seconds = Math.min(MAX_SECONDS, Math.max(1, Math.ceil(input.timeout || DEFAULT_SECONDS)));
    const timeout = AbortSignal.timeout(seconds * 1000);
    let characters = 0;
    const job: Job = {
      command: input.command,
      cwd: call.cwd,
      env: { ...call.env, ...withoutModelKeys([keyVariable, ...(call.keyVariables ?? [])]) },
      signal: AbortSignal.any([call.signal, timeout]),
      onOutput(text) {
        characters += text.length;
        call.log(text);
      },
    };
    const end = await runProcess(call.confine?.(job) ?? job);
    const verdict = timeout.aborted ? `was stopped after ${seconds} s` : describeExit(end);
    const cut = characters > end.tail.length ? ' The start of its output is cut.' : '';
    return `The command ${verdict}.${cut}\n${clip(stripVTControlCharacters(end.tail), limit)}`;
  },
});
