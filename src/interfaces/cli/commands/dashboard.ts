import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import open from 'open';
import { messageOf } from '../../../core/errors.ts';
import { ownKeys } from '../../../operations/keys.ts';
import { openProject, type Project } from '../../../operations/project.ts';
import { createClient } from '../../api/client.ts';
import { findServer } from '../../server/http/server.ts';
import { tell } from '../terminal.ts';
import { presentAddress, type ServeOptions, serveUntilStopped } from './serve.ts';

/** The address holds the token, and other users can read a program's arguments. So a private page leads there. */
export function openBrowser({ gitFolder }: Project, url: string): void {
  const page = join(gitFolder, 'hive', 'dashboard.html');
  writeFileSync(page, `<!doctype html><meta http-equiv="refresh" content="0; url=${new URL(url).href}">\n`, {
    mode: 0o600,
  });
  const complain = (error: unknown): void => tell(`No browser started (${messageOf(error)}). Open the address above.`);
  open(pathToFileURL(page).href).then((browser) => browser.on('error', complain), complain);
}

export async function dashboard(options: ServeOptions): Promise<number> {
  const isParticular = options.port !== undefined || options.host !== undefined;
  const project = await openProject(options.C ?? '.');
  const running = isParticular ? undefined : findServer(project);
  if (!running) return serveUntilStopped(project, options, ({ url }) => openBrowser(project, url));
  await createClient(running)
    .setKeys({ keys: await ownKeys(project) })
    .catch((error: unknown) => tell(`The running server did not take this terminal's keys. ${messageOf(error)}`));
  presentAddress(options, running);
  openBrowser(project, running.url);
  return 0;
}
