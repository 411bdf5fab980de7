import { mkdirSync } from 'node:fs';
import { describeExit } from '../../base/process/run.ts';
import { EnvironmentError } from '../../core/errors.ts';
import { remove } from '../workspace/files.ts';
import type { AppContext, Place } from './context.ts';
import { lastWordsOf, withServer } from './server.ts';
import { dataFolderOf, portsOf } from './variables.ts';

export const IN_SANDBOX = 'A command in the sandbox cannot reach "services", since it has a network of its own.';
export const WITHOUT_SERVICES = 'Turn "sandbox" off, or let each check start what it needs.';

export function emptyDataFolder({ directory }: Place): string {
  const folder = dataFolderOf(directory);
  remove(folder);
  // PostgreSQL refuses a folder that others can read.
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** Runs the services in their order, on the data that is there, while `use` lasts. Throws `SetupError` if one does not start. */
export async function withServices<Result>(
  context: AppContext,
  place: Place,
  use: () => Promise<Result>,
): Promise<Result> {
  const services = Object.entries(context.settings.services ?? {});
  if (services.length > 0 && context.settings.sandbox) throw new EnvironmentError(`${IN_SANDBOX} ${WITHOUT_SERVICES}`);
  const ports = portsOf(context.settings, place.env).services;

  function from(index: number): Promise<Result> {
    const [name, service] = services[index] ?? [];
    if (!service) return use();
    const label = `The service "${name}"`;
    context.activity(`starting ${name}`);
    return withServer(context, place, { ...service, label, port: ports[index] ?? 0 }, async (state) => {
      const result = await from(index + 1);
      // What failed without it is not the change's fault.
      const { end, output } = state;
      if (end) throw new EnvironmentError(`${label} ${describeExit(end)} while it was in use.\n${lastWordsOf(output)}`);
      return result;
    });
  }
  return from(0);
}

/** The same on an empty data folder. */
export async function withFreshServices<Result>(
  context: AppContext,
  place: Place,
  use: () => Promise<Result>,
): Promise<Result> {
  if (context.settings.services || context.settings.app) emptyDataFolder(place);
  return withServices(context, place, use);
}
