import { existsSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { type Failed, failed } from '../../../core/outcome.ts';
import type { Agent } from '../agent.ts';
import type { ProgramSettings } from '../settings.ts';
import { parseJson } from './json.ts';
import { MAX_LINE_CHARACTERS } from './lines.ts';
import { type Invocation, programAgent, type Setup } from './program.ts';
import { errorFailure, statusFailure } from './status.ts';
import { OUTPUT_LIMIT, type Turn } from './turn.ts';

/** A list of allowed tools would be joined with the user's own, whereas a denial always wins. */
const WRITING_TOOLS = [
  'write',
  'edit',
  'apply_patch',
  'group:runtime',
  'group:openclaw',
  'group:plugins',
  'bundle-mcp',
];

// It prints one envelope at the end, which hides all of these. Its log does not.
const RESPONSE = /^\[provider-transport-fetch\] \[model-fetch\] response .*\bstatus=(\d+)/;
const TOOL = /^\[agent\/embedded\] embedded run tool start: .*\btool=(\S+)/;
const REFUSAL = /^\[tools\] \S+ failed: (\S+ denied\b.*?)( raw_params=|$)/;
const EMPTY = /^\[agent\/embedded\] empty response retries exhausted/;
const STOP_REASON = /^\[agents\/agent-command\] .* ended with stopReason=(\w+)/;

const LOGGED_OUT = /auth\/billing failure|No API key found/;

const count = z.number().default(0);
const envelope = z.object({
  ok: z.boolean(),
  final: z.string(),
  model: z.string().nullish(),
  costUsd: z.number().optional(),
  usage: z.object({ input: count, output: count, cacheRead: count, cacheWrite: count }).optional(),
  error: z.object({ message: z.string() }).optional(),
});

function userConfig(env: NodeJS.ProcessEnv): string {
  const home = env.HOME ?? homedir();
  const state = env.OPENCLAW_STATE_DIR ?? join(env.OPENCLAW_HOME ?? home, '.openclaw');
  return resolve((env.OPENCLAW_CONFIG_PATH ?? join(state, 'openclaw.json')).replace(/^~(?=[/\\])/, () => home));
}

async function openclaw(turn: Turn, { bin, options, env }: Setup): Promise<Invocation> {
  const { access, scratch } = turn.call;
  const base = userConfig(env);
  const readOnly = join(scratch, 'openclaw.json');
  if (access === 'read') {
    await writeFile(
      readOnly,
      JSON.stringify({ ...(existsSync(base) && { $include: base }), tools: { deny: WRITING_TOOLS } }),
    );
  }
  let output = '';
  let empty = false;
  let status: number | undefined;
  let stopReason: string | undefined;

  function onResponse(code: number): void {
    status = code >= 400 ? code : undefined;
    if (status) turn.retrying(statusFailure(status, `The provider answered with HTTP ${status}.`));
    else turn.patience.reset();
  }

  function onLog(line: string): void {
    const [response, tool] = [RESPONSE.exec(line)?.[1], TOOL.exec(line)?.[1]];
    if (tool) turn.usedTool(tool);
    if (response) onResponse(Number(response));
    const refusal = REFUSAL.exec(line)?.[1];
    if (refusal) turn.refused(refusal);
    empty ||= EMPTY.test(line);
    stopReason = STOP_REASON.exec(line)?.[1] ?? stopReason;
  }

  function endingOf({ ok, error }: z.infer<typeof envelope>): Failed | 'completed' {
    if (stopReason === 'length') return OUTPUT_LIMIT;
    if (ok) return 'completed';
    const message = error?.message ?? 'openclaw failed and gave no reason.';
    if (empty) return failed('empty', message);
    return errorFailure(message, LOGGED_OUT.test(message) ? 401 : status);
  }

  return {
    command: [
      // Hive owns the timeout.
      ...[bin, 'agent', 'exec', '--message-file', '-', '--json', '--timeout', '0'],
      // Its own temporary state would stay behind when it is stopped.
      ...['--state-dir', await mkdtemp(join(scratch, 'state-'))],
      ...(access === 'read' ? ['--config', readOnly] : []),
      ...options,
    ],
    env: {
      NO_COLOR: '1',
      OPENCLAW_LOG_LEVEL: 'debug',
      OPENCLAW_INCLUDE_ROOTS: [dirname(base), env.OPENCLAW_INCLUDE_ROOTS].filter(Boolean).join(delimiter),
    },
    stdout(line) {
      if (line === '{') output = '';
      if (output.length < MAX_LINE_CHARACTERS) output += line;
    },
    stderr: onLog,
    finish() {
      const data = parseJson(envelope, output);
      if (!data) return;
      const { usage } = data;
      turn.model = data.model ?? turn.model;
      turn.spentMore({
        inputTokens: usage && usage.input + usage.cacheRead + usage.cacheWrite,
        outputTokens: usage?.output,
        cost: data.costUsd,
      });
      turn.said(data.final);
      turn.ending = endingOf(data);
    },
  };
}

export function openclawAgent(settings: ProgramSettings): Agent {
  return { ...programAgent(settings, openclaw), silent: true };
}
