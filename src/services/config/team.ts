import { suggest } from '../../base/text/nearest.ts';
import { UsageError } from '../../core/errors.ts';
import type { Role } from '../../core/workflow.ts';
import { PROGRAMS } from '../agents/settings.ts';
import type { Config } from './schema.ts';

interface RoleAgents {
  /** In order of fallback. */
  agents: string[];
  /** For workflows that use several at once: those listed, or all there are if none were. */
  parallel: string[];
  why: string;
}

export type Team = Record<Role, RoleAgents>;

/** Agents named on the command line. */
export type Picks = Partial<Record<'planner' | 'executor' | 'reviewer', string[]>>;

export function requireAgent(name: string, known: string[], where: string): void {
  if (known.includes(name)) return;
  const isProgram = PROGRAMS.some((program) => program === name);
  const hint = isProgram ? 'It is not on the PATH; install it, or give its "bin".' : suggest(name, known);
  throw new UsageError(`${where}: unknown agent "${name}". ${hint}`);
}

export function pickTeam(config: Config, picks: Picks = {}, supplied: string[] = []): Team {
  const all = [...new Set([...supplied, ...Object.keys(config.agents)])];
  for (const [role, names] of Object.entries(picks)) {
    for (const name of names ?? []) requireAgent(name, all, role);
  }
  if (all.length === 0) {
    throw new UsageError('No agent was found. Install Claude Code or Codex, or run "hive setup" to use an API key.');
  }

  const chosen: Partial<Record<Role, string[]>> = picks;
  function named(role: Role): RoleAgents | undefined {
    const agents = [...new Set([chosen[role] ?? config.roles[role] ?? []].flat())];
    const why = chosen[role] ? `--${role}` : `roles.${role}`;
    return agents.length > 0 ? { agents, parallel: agents, why } : undefined;
  }
  /** Every other agent stands in for Hive's choice. The agent that has `role` comes last, to keep the two apart. */
  function otherThan(role: Role, assigned: RoleAgents | undefined): RoleAgents {
    const taken = assigned?.agents.slice(0, 1) ?? [];
    const others = all.filter((name) => !taken.includes(name));
    const why = assigned ? `the first agent that is not the ${role}` : 'the first agent';
    return { agents: [...others, ...taken], parallel: all, why: others.length > 0 ? why : 'the only agent' };
  }

  const executor = named('executor') ?? otherThan('reviewer', named('reviewer'));
  const reviewer = named('reviewer') ?? otherThan('executor', executor);
  const planner = named('planner') ?? otherThan('executor', executor);
  const like = (role: Role, model: Role, assigned: RoleAgents): RoleAgents =>
    named(role) ?? { ...assigned, why: `as the ${model}` };
  return {
    planner,
    executor,
    reviewer,
    pm: like('pm', 'planner', planner),
    scout: like('scout', 'planner', planner),
    architect: like('architect', 'planner', planner),
    builder: like('builder', 'executor', executor),
    critic: like('critic', 'reviewer', reviewer),
    reflector: like('reflector', 'planner', planner),
    examiner: like('examiner', 'reviewer', reviewer),
  };
}
