import { onTestFinished } from 'vitest';
import { rolePhase, sequence } from '../../../src/core/workflow.ts';
import { openContext } from '../../../src/orchestration/engines/run-context.ts';
import { openProject } from '../../../src/orchestration/project/project.ts';
import { loadSettings } from '../../../src/services/config/load.ts';
import { workAtHead } from '../../../src/services/workspace/repository.ts';
import { Project } from '../../support/project.ts';

/** A stored run that this process owns, and a maker of requests for its agent `mine`, which `call` plays. */
export async function openRun(call?) {
  const files = new Project();
  const project = await openProject(files.root);
  const phase = rolePhase('executor', ['mine']);
  const given = { work: await workAtHead(files.root), rejections: [] };
  const config = await loadSettings(files.root);
  const workflow = sequence('own', [phase]);
  const spec = { id: 'run1', title: 'Task', task: 'Task', intent: 'coding', prove: false, workflow, given, config };
  project.runs.create(spec);
  const context = openContext(project, spec, { agents: { mine: { call } } });
  onTestFinished(() => context.close());
  const request = (key, more = {}) => ({ key, phase, agent: 'mine', fallbacks: [], seat: key, facts: given, ...more });
  return { files, project, context, request };
}
