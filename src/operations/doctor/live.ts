import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSandbox } from '../../base/process/sandbox.ts';
import { formatDuration } from '../../base/text/duration.ts';
import { formatSpend } from '../../base/text/spend.ts';
import { messageOf } from '../../core/errors.ts';
import { type FailureKind, failed, type Outcome, passed } from '../../core/outcome.ts';
import type { Usage } from '../../core/schemas/usage.ts';
import { spendOf } from '../../core/usage.ts';
import { createAgent } from '../../services/agents/registry.ts';
import type { AgentSettings } from '../../services/agents/settings.ts';
import { git } from '../../services/workspace/git.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { diagnosisIn } from '../../steps/diagnosis.ts';
import { type DoctorContext, deadline, patienceMs } from './context.ts';
import { CREDENTIALS } from './credentials.ts';
import { inTemporaryFolder } from './folder.ts';
import { type Observation, ok, problem } from './observation.ts';

const PROMPT = 'This is a test of the connection. Use no tool, and reply with the one word: ready';

/** A test call should name a provider's trouble, not sit it out. */
const RETRY_MS = 3000;

const REMEDIES: Partial<Record<FailureKind, string>> = {
  auth: 'Renew its key or its sign-in.',
  rate_limit: 'Wait for its quota, or list a second agent for its roles.',
  provider: "Check the model's name, the address and the provider's status.",
  timeout: 'Check the network, and that it does not wait for an answer at a prompt.',
};

function remedyFor(kind: FailureKind, { type }: AgentSettings): string {
  if (kind === 'auth' && type !== 'api' && type !== 'acp' && type !== 'command') {
    return `Renew its key, or sign in with "${CREDENTIALS[type].signIn}".`;
  }
  return REMEDIES[kind] ?? 'Run the agent by hand to see what it needs, and check its entry in hive.yaml.';
}

/** In an empty repository, so that the call is small and can harm nothing of the user's. */
async function callIn(
  folder: string,
  settings: AgentSettings,
  { config, signal, cwd: root }: DoctorContext,
): Promise<Outcome<Usage>> {
  const [cwd, scratch, diagnostics] = [
    join(folder, 'work'),
    join(folder, 'scratch'),
    join(folder, 'diagnostics.jsonl'),
  ];
  mkdirSync(scratch);
  writeFileSync(diagnostics, '');
  await git(folder, ['init', '--quiet', cwd]);
  const base = await resolveCommit(root, 'HEAD');
  let used: Usage = {};
  const result = await (await createAgent(settings)).call({
    role: 'reviewer',
    prompt: PROMPT,
    access: 'read',
    env: { HIVE_ROLE: 'reviewer', HIVE_RUN_ID: 'doctor', HIVE_TASK_TITLE: 'Test call', HIVE_DIAGNOSTICS: diagnostics },
    cwd,
    // The project's settings may be what signs the agent in.
    project: base ? { root, base } : undefined,
    scratch,
    signal,
    patienceMs: RETRY_MS,
    confine: config.sandbox ? await openSandbox(config.sandbox, scratch, signal) : undefined,
    log() {},
    activity() {},
    usage(usage) {
      used = usage;
    },
  });
  const outcome = diagnosisIn(diagnostics) ?? result;
  if (outcome.outcome !== 'passed') return outcome;
  return outcome.value.text.trim() ? passed(used) : failed('empty', 'The reply was empty.');
}

export async function callOnce(subject: string, settings: AgentSettings, context: DoctorContext): Promise<Observation> {
  const started = Date.now();
  const signal = deadline(context);
  const returned = await inTemporaryFolder((folder) => callIn(folder, settings, { ...context, signal })).catch(
    (error: unknown) => failed('crash', messageOf(error)),
  );
  const outcome = signal.aborted
    ? failed('timeout', `No reply within ${formatDuration(patienceMs(context))}.`)
    : returned;
  if (outcome.outcome !== 'passed') {
    return problem(subject, `${outcome.kind}: ${outcome.message}`, remedyFor(outcome.kind, settings));
  }
  return ok(subject, `replied in ${formatDuration(Date.now() - started)}; ${formatSpend(spendOf([outcome.value]))}`);
}
