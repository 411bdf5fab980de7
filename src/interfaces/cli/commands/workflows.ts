import { openProject } from '../../../operations/project.ts';
import { type Listed, listWorkflows } from '../../../operations/reports/workflows.ts';
import { type GlobalOptions, indent, lines, paint, present } from '../terminal.ts';
import { drawWorkflow } from '../views/workflow.ts';

function renderWorkflow(workflow: Listed): string {
  const { name, intents, builtIn } = workflow;
  const note =
    intents.length > 0 ? `chosen for ${intents.join(', ')}` : `${builtIn ? '' : 'yours; '}--workflow ${name}`;
  return lines(`${paint('bold', name)}  ${paint('dim', note)}`, indent(drawWorkflow(workflow)));
}

export async function workflows(options: GlobalOptions): Promise<number> {
  const { root } = await openProject(options.C ?? '.');
  present(options, await listWorkflows(root), (listed) => listed.map(renderWorkflow).join('\n\n'));
  return 0;
}
