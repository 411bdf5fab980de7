import { once } from 'node:events';
import { openProject, type Project } from '../../../operations/project.ts';
import { API_ROOT } from '../../api/operations.ts';
import { type Address, type Binding, type RunningServer, startServer } from '../../server/http/server.ts';
import { stopSignal } from '../exit.ts';
import { type GlobalOptions, lines, paint, present, tell } from '../terminal.ts';

export type ServeOptions = GlobalOptions & Binding;

export function presentAddress(options: GlobalOptions, { url, origin, token }: Address): void {
  present(options, { url, origin, token }, () =>
    lines(`Dashboard  ${paint('cyan', url)}`, `API        ${origin}${API_ROOT}`),
  );
}

export async function serveUntilStopped(
  project: Project,
  options: ServeOptions,
  onReady?: (server: RunningServer) => unknown,
): Promise<number> {
  const signal = stopSignal();
  const server = await startServer(project, options, tell);
  try {
    if (options.host && !/^(localhost$|127\.|::1$)/.test(options.host)) {
      tell('Other machines can reach this server, without encryption. Whoever has the token can run code as you.');
    }
    await onReady?.(server);
    presentAddress(options, server);
    tell('Ctrl-C stops the server, and cancels the runs that it started.');
    if (!signal.aborted) await once(signal, 'abort');
    return 0;
  } finally {
    await server.stop();
  }
}

export async function serve(options: ServeOptions): Promise<number> {
  return serveUntilStopped(await openProject(options.C ?? '.'), options);
}
