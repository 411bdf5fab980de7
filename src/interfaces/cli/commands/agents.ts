import { openProject } from '../../../operations/project.ts';
import { type Roster, rosterOf } from '../../../operations/reports/roster.ts';
import { type GlobalOptions, indent, lines, paint, present, table } from '../terminal.ts';

function renderRoster({ agents, roles }: Roster): string {
  const agentRows = agents.map(({ name, type, model, outage }) => [
    name,
    model ? `${type}, ${model}` : type,
    outage ? paint('yellow', outage.message) : '',
  ]);
  const roleRows = roles.map(({ role, agents: names, next, why }) => [
    role,
    names.join(', else '),
    paint('dim', why),
    next === names[0] ? '' : paint('yellow', `${next} for now`),
  ]);
  return lines(paint('bold', 'Agents'), indent(table(agentRows)), '', paint('bold', 'Roles'), indent(table(roleRows)));
}

export async function agents(options: GlobalOptions): Promise<number> {
  present(options, await rosterOf(await openProject(options.C ?? '.')), renderRoster);
  return 0;
}
