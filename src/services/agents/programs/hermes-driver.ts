import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import which from 'which';
import * as z from 'zod';
import { injectedPath } from '../../../base/process/injected.ts';
import { runProcess } from '../../../base/process/run.ts';
import type { Launch } from '../../../base/process/start.ts';
import { EnvironmentError } from '../../../core/errors.ts';
import { parseJson } from './json.ts';

const runtimeCommand = z
  .array(z.string())
  .min(3)
  .refine((words) => words.at(-2) === '-c');
/** The program that a launcher starts: in its `exec` line or, failing that, in its first. */
const LAUNCHED = [/\bexec'? +"([^"$]+)"/, /\bexec'? +'?([^\s'"$]+)/, /^#! ?(?:\S+\/env )?(\S+)/];

/** pip, pipx and uv write a script that names its Python; Hermes's installer wraps that in a shell script. */
async function pythonOf(bin: string, path: string | undefined, wrappers = 2): Promise<string> {
  const file = await which(bin, { path, nothrow: true });
  if (!file) throw new EnvironmentError(`Cannot start ${bin}: it is not installed.`);
  if (/python[\d.]*(\.exe)?$/i.test(file)) return file;
  if (/\.exe$/i.test(file)) return join(file, '..', 'python.exe');
  const script = wrappers > 0 ? await readFile(file, 'utf8') : '';
  const launched = LAUNCHED.map((pattern) => pattern.exec(script)?.[1]).find(Boolean);
  if (launched) return pythonOf(launched, path, wrappers - 1);
  throw new EnvironmentError(
    'Cannot tell which Python runs Hermes. Set "bin" to the Python of its virtual environment.',
  );
}

/**
 * The command that runs Hive's driver in Hermes's Python. The launcher of Hermes's installer loads the program and
 * its dependencies by a bootstrap, and prints on request a command that runs any module so. A launcher from pip does
 * not know that request, and its Python needs no bootstrap.
 */
export async function driverCommand(bin: string, launch: Omit<Launch, 'command'>): Promise<string[]> {
  const driver = injectedPath('services/agents/programs/injected/hive_hermes.py');
  let printed = '';
  await runProcess({
    ...launch,
    command: [bin, '--print-runtime-command', '--module', 'hive_hermes'],
    onOutput(text, stream) {
      if (stream === 'stdout') printed += text;
    },
  });
  const [python, ...rest] = parseJson(runtimeCommand, printed) ?? [];
  if (!python) return [await pythonOf(bin, launch.env?.PATH ?? process.env.PATH), driver];
  // That Python ignores PYTHONPATH. With -B it writes no cache into Hive's own folder.
  const findDriver = `import sys; sys.path.append(${JSON.stringify(dirname(driver))}); `;
  return [python, '-B', ...rest.slice(0, -1), findDriver + rest.at(-1)];
}
