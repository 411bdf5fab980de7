import open from 'open';
import { messageOf } from '../../../core/errors.ts';
import { ownKeys } from '../../../operations/keys.ts';
import { openProject } from '../../../operations/project.ts';
import { createClient } from '../../api/client.ts';
import { findServer } from '../../server/http/server.ts';
import { tell } from '../terminal.ts';
import { presentAddress, type ServeOptions, serveUntilStopped } from './serve.ts';

export function openBrowser(url: string): void {
  const complain = (error: unknown): void => tell(`No browser started (${messageOf(error)}). Open the address above.`);
  open(url).then((browser) => browser.on('error', complain), complain);
}

export async function dashboard(options: ServeOptions): Promise<number> {
  const isParticular = options.port !== undefined || options.host !== undefined;
  const project = await openProject(options.C ?? '.');
  const running = isParticular ? undefined : findServer(project);
  if (!running) return serveUntilStopped(project, options, ({ url }) => openBrowser(url));
  await createClient(running)
    .setKeys({ keys: await ownKeys(project) })
    .catch((error: unknown) => tell(`The running server did not take this terminal's keys. ${messageOf(error)}`));
  presentAddress(options, running);
  openBrowser(running.url);
  return 0;
}
