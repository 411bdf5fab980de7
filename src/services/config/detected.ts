import { detectChecks, detectSetup } from '../ecosystems/detect.ts';
import { resolveCommit } from '../workspace/repository.ts';
import type { ConfigFile } from './schema.ts';

export type Commands = Pick<ConfigFile, 'setup' | 'checks'>;

/** The commands that a run from the commit would use where none are configured. */
export async function detectCommands(root: string, commit = 'HEAD'): Promise<Commands> {
  const head = await resolveCommit(root, commit);
  if (!head) return {};
  const [setup, checks] = await Promise.all([detectSetup(root, head), detectChecks(root, head)]);
  return { ...(setup && { setup }), ...(Object.keys(checks).length > 0 && { checks }) };
}
