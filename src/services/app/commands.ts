import { describeExit } from '../../base/process/run.ts';
import { SetupError } from '../../core/errors.ts';
import type { AppContext, Place } from './context.ts';
import { lastWordsOf } from './server.ts';
import { filledIn, portsOf } from './variables.ts';

/** A place with the application's own variables. */
export function appPlace({ settings }: AppContext, { directory, env }: Place): Place {
  const own = filledIn(settings.app?.env, { ...env, HIVE_PORT: String(portsOf(settings, env).app) });
  return { directory, env: { ...env, ...own } };
}

/** Does nothing if the application has no such command. Throws `SetupError` if it fails. */
export async function runAppCommand(context: AppContext, place: Place, name: 'seed' | 'upgrade'): Promise<void> {
  const command = context.settings.app?.[name];
  if (!command) return;
  context.activity(`${name}: ${command}`);
  context.log(`$ ${command}\n`);
  const { directory: cwd, env } = appPlace(context, place);
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(context.timeMs)]);
  const end = await context.run({ command, cwd, env, signal, onOutput: context.log });
  context.signal.throwIfAborted();
  if (end.code === 0) return;
  const how = signal.aborted ? 'did not finish in time' : describeExit(end);
  throw new SetupError(`The ${name} "${command}" ${how}.\n${lastWordsOf(end.tail)}`.trim());
}
