import open from 'open';
import { messageOf } from '../../core/errors.ts';
import { openProject } from '../../project.ts';
import { type Address, findServer } from '../../server/http/server.ts';
import { tell } from '../terminal.ts';
import { presentAddress, type ServeOptions, serveUntilStopped } from './serve.ts';

function openBrowser({ url }: Address): void {
  const complain = (error: unknown): void => tell(`No browser started (${messageOf(error)}). Open the address above.`);
  open(url).then((browser) => browser.on('error', complain), complain);
}

export async function dashboard(options: ServeOptions): Promise<number> {
  const isParticular = options.port !== undefined || options.host !== undefined;
  const running = isParticular ? undefined : findServer(await openProject(options.C ?? '.'));
  if (!running) return serveUntilStopped(options, openBrowser);
  presentAddress(options, running);
  openBrowser(running);
  return 0;
}
