import { once } from 'node:events';
import { openProject } from '../../../operations/project.ts';
import { startMcp } from '../../server/mcp.ts';
import { stopSignal } from '../exit.ts';
import { type GlobalOptions, tell } from '../terminal.ts';

export async function mcp(options: GlobalOptions): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const over = Promise.race([once(process.stdin, 'end'), once(stopSignal(), 'abort')]);
  const stop = await startMcp(project, tell);
  await over.finally(stop);
  return 0;
}
