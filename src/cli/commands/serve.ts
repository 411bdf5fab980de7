import { once } from 'node:events';
import { openProject } from '../../project.ts';
import { API_ROOT } from '../../server/api/operations.ts';
import { type Address, type Binding, startServer } from '../../server/http/server.ts';
import { stopSignal } from '../exit.ts';
import { type GlobalOptions, lines, paint, present, tell } from '../terminal.ts';

export type ServeOptions = GlobalOptions & Binding;

export function presentAddress(options: GlobalOptions, { url, origin, token }: Address): void {
  present(options, { url, origin, token }, () =>
    lines(`Dashboard  ${paint('cyan', url)}`, `API        ${origin}${API_ROOT}`),
  );
}

export async function serveUntilStopped(options: ServeOptions, onReady?: (address: Address) => void): Promise<number> {
  const signal = stopSignal();
  const server = await startServer(await openProject(options.C ?? '.'), options, tell);
  presentAddress(options, server);
  if (options.host && !/^(localhost$|127\.|::1$)/.test(options.host)) {
    tell('Other machines can reach this server, without encryption. Whoever has the token can run code as you.');
  }
  tell('Ctrl-C stops the server, and cancels the runs that it started.');
  onReady?.(server);
  if (!signal.aborted) await once(signal, 'abort');
  await server.stop();
  return 0;
}

export function serve(options: ServeOptions): Promise<number> {
  return serveUntilStopped(options);
}
