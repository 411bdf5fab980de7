import { describeExit } from '../../base/process/run.ts';
import { SetupError } from '../../core/errors.ts';
import { envFileVariables } from '../checkouts/env-files.ts';
import type { AppContext, Place } from './context.ts';
import { lastWordsOf } from './server.ts';
import { filledIn, portsOf } from './variables.ts';

const DATABASE_SERVER = /^(jdbc:)?(postgres(ql)?|postgis|mysql2?|mariadb|mongodb|sqlserver|mssql)(\+\w+)?:\/\//i;

/** A place with the application's own variables. */
export function appPlace({ settings }: AppContext, { directory, env }: Place): Place {
  const own = filledIn(settings.app?.env, { ...env, HIVE_PORT: String(portsOf(settings, env).app) });
  return { directory, env: { ...env, ...own } };
}

/** The variables that would lead a command to a database of the user's, since hive.yaml gives them no other value. */
function usersDatabases({ repository, settings }: AppContext, { env }: Place): string[] {
  return [process.env, ...envFileVariables(repository.root, settings.copy)]
    .flatMap((variables) => Object.entries(variables))
    .flatMap(([name, value = '']) => (DATABASE_SERVER.test(value) && !(name in env) ? name : []));
}

/** Does nothing if the application has no such command. Throws `SetupError` if it fails. */
export async function runAppCommand(context: AppContext, place: Place, name: 'seed' | 'upgrade'): Promise<void> {
  const command = context.settings.app?.[name];
  if (!command) return;
  const { directory: cwd, env } = appPlace(context, place);
  const [database] = usersDatabases(context, { directory: cwd, env });
  if (database) {
    throw new SetupError(
      `The ${name} was not run, since ${database} leads to a database of yours. In hive.yaml, give it another value under the "env" of a service or of "app".`,
    );
  }
  context.activity(`${name}: ${command}`);
  context.log(`$ ${command}\n`);
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(context.timeMs)]);
  const end = await context.run({ command, cwd, env, signal, onOutput: context.log });
  context.signal.throwIfAborted();
  if (end.code === 0) return;
  const how = signal.aborted ? 'did not finish in time' : describeExit(end);
  throw new SetupError(`The ${name} "${command}" ${how}.\n${lastWordsOf(end.tail)}`.trim());
}
