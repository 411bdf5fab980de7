import { tryGit } from '../../../workspace/git.ts';
import type { AgentCall } from '../../agent.ts';

export type ProjectAtBase = NonNullable<AgentCall['project']>;

/** The text of a file as it stands on the base. Symbolic links within the repository are followed. */
export async function readOnBase({ root, base }: ProjectAtBase, path: string): Promise<string | undefined> {
  const input = `${base}:${path}\n`;
  const { stdout } = await tryGit(root, ['cat-file', '--batch', '--follow-symlinks'], { input });
  const header = /^[0-9a-f]+ blob \d+\n/.exec(stdout)?.[0];
  return header && stdout.slice(header.length).trim().replaceAll('\r\n', '\n');
}
