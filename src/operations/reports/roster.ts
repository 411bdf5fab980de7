import type { FaultKind } from '../../core/outcome.ts';
import { ROLES, type Role } from '../../core/workflow.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { Breaker } from '../../services/agents/breaker.ts';
import { loadConfig } from '../../services/config/load.ts';
import { pickTeam } from '../../services/config/team.ts';

export interface Roster {
  agents: { name: string; type: string; model: string | null; outage: { kind: FaultKind; message: string } | null }[];
  /** `next` is who a step would call now. */
  roles: { role: Role; agents: string[]; next: string | null; why: string }[];
}

export async function rosterOf({ root, state }: Project): Promise<Roster> {
  const config = await loadConfig(root);
  const team = pickTeam(config);
  const breaker = new Breaker(state);
  return {
    agents: Object.entries(config.agents).map(([name, settings]) => {
      const outage = breaker.outage(name);
      return {
        name,
        type: settings.type,
        model: ('model' in settings && settings.model) || null,
        outage: outage ? { kind: outage.kind, message: outage.message } : null,
      };
    }),
    roles: ROLES.map((role) => {
      const { agents, why } = team[role];
      // Where all are out of order, the first is tried anyway.
      return { role, agents, next: agents.find((name) => !breaker.outage(name)) ?? agents[0] ?? null, why };
    }),
  };
}
