import type { Workflow } from '../../core/workflow.ts';
import { loadConfig } from '../../services/config/load.ts';
import { pickTeam } from '../../services/config/team.ts';
import { BUILT_IN_WORKFLOWS, resolveWorkflow, WORKFLOW_FOR, workflowNames } from '../../services/config/workflows.ts';

export interface Listed extends Workflow {
  builtIn: boolean;
  /** The intents for which it is chosen by itself. */
  intents: string[];
}

/** Every workflow as it would run now. Before there is an agent, a placeholder takes each role. */
export async function listWorkflows(root: string): Promise<Listed[]> {
  const config = await loadConfig(root);
  const team = pickTeam(config, {}, Object.keys(config.agents).length > 0 ? [] : ['no agent yet']);
  return workflowNames(config).map((name) => ({
    ...resolveWorkflow(name, config, team),
    builtIn: BUILT_IN_WORKFLOWS.includes(name),
    intents: Object.entries(WORKFLOW_FOR).flatMap(([intent, chosen]) => (chosen === name ? intent : [])),
  }));
}
