import { hostname } from 'node:os';
import { locate } from '../base/process/locate.ts';
import { UsageError } from '../core/errors.ts';
import { type ServeOptions, serveSteps, type WorkerInfo } from '../orchestration/engines/temporal/index.ts';
import type { Project } from '../orchestration/project/project.ts';
import { keyVariableOf } from '../services/agents/api/presets.ts';
import { type AgentSettings, programOf } from '../services/agents/settings.ts';
import { loadSettings } from '../services/config/load.ts';
import type { Config } from '../services/config/schema.ts';
import { requireAgent } from '../services/config/team.ts';
import { requireTrust } from '../services/config/trust.ts';

export interface WorkerOptions extends Omit<ServeOptions, 'project' | 'config' | 'info'> {
  /** The agents whose steps it takes. By default, all that this machine can call. */
  agents?: string[];
  /** Whether it takes the tester and the command phases. */
  checks: boolean;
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
export async function runWorker(project: Project, options: WorkerOptions): Promise<WorkerInfo> {
  const config = await loadSettings(project.root);
  const { engine } = config;
  if (engine?.type !== 'temporal') throw new UsageError('A worker needs "engine: { type: temporal }" in hive.yaml.');
  await requireTrust(project.root, config);
  const agents = agentsAtHand(config, project.root, options);
  const info = {
    name: `${hostname()}-${process.pid}`,
    startedAt: new Date().toISOString(),
    agents,
    checks: options.checks,
  };
  if (agents.length === 0 && !info.checks)
    throw new UsageError('With --no-checks and no agent, it would take no step.', {
      inTerminal: 'Leave out --no-checks, or install an agent.',
    });
  await serveSteps(engine, { ...options, project, config, info });
  return info;
}
