import { fileURLToPath } from 'node:url';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';

/** The interpreter as a Temporal workflow, so that no user's machine has to bundle it. */
export async function bundleWorkflow() {
  const workflowsPath = fileURLToPath(
    new URL('../src/orchestration/engines/temporal/workflow/run.ts', import.meta.url),
  );
  const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger('ERROR') });
  return code;
}
