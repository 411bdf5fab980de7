import { hostname } from 'node:os';
import { locate } from '../../base/process/locate.ts';
import { UsageError } from '../../core/errors.ts';
import type { Listener } from '../../core/events.ts';
import { keyVariableOf } from '../../services/agents/api/presets.ts';
import { type AgentSettings, programOf } from '../../services/agents/settings.ts';
import { loadSettings, requireAgent } from '../../services/config/load.ts';
import type { Config } from '../../services/config/schema.ts';
import type { Project } from '../project/project.ts';
import type { Member } from './temporal/messages.ts';
import { requirePackages } from './temporal/packages.ts';

export interface WorkerOptions {
  /** How many steps it does at once. */
  jobs: number;
  /** By default, all that this machine can call. */
  agents?: string[];
  /** Whether it takes the tester and the command phases. */
  checks: boolean;
  /** It takes no more steps, and ends once those that it has are finished. */
  drain: AbortSignal;
  /** It hands back the steps that it has. */
  stop: AbortSignal;
  onEvent: Listener;
  onNotice(text: string): void;
  onReady(member: Member, queue: string): void;
}

/** One spell of a worker. */
export interface Shift extends Omit<WorkerOptions, 'agents' | 'checks' | 'onReady'> {
  project: Project;
  config: Config;
  member: Member;
  onReady(queue: string): void;
}

function whatIsMissing(settings: AgentSettings, root: string): string | undefined {
  if (settings.type !== 'api') {
    const program = programOf(settings);
    return locate(program, root, settings.env?.PATH) ? undefined : `${program} was not found`;
  }
  const variable = keyVariableOf(settings);
  return variable && !process.env[variable]?.trim() ? `${variable} is not set` : undefined;
}

function agentsAtHand({ agents }: Config, root: string, { agents: wanted, onNotice }: WorkerOptions): string[] {
  for (const name of wanted ?? []) requireAgent(name, Object.keys(agents), '--agent');
  return Object.entries(agents).flatMap(([name, settings]) => {
    if (wanted && !wanted.includes(name)) return [];
    const missing = whatIsMissing(settings, root);
    if (!missing) return [name];
    if (wanted) throw new UsageError(`--agent ${name}: ${missing}.`);
    onNotice(`The agent ${name} is left out: ${missing}.`);
    return [];
  });
}

/** Does steps for the runs of other machines. Returns what it offered them. */
export async function runWorker(project: Project, options: WorkerOptions): Promise<Member> {
  const config = await loadSettings(project.root);
  const { engine } = config;
  if (engine?.type !== 'temporal') throw new UsageError('A worker needs "engine: { type: temporal }" in hive.yaml.');
  const agents = agentsAtHand(config, project.root, options);
  const member = {
    name: `${hostname()}-${process.pid}`,
    startedAt: new Date().toISOString(),
    agents,
    checks: options.checks,
  };
  if (agents.length === 0 && !member.checks)
    throw new UsageError('With --no-checks and no agent, it would take no step.');
  requirePackages();
  const { serve } = await import('./temporal/worker/serve.ts');
  await serve(engine, { ...options, project, config, member, onReady: (queue) => options.onReady(member, queue) });
  return member;
}
