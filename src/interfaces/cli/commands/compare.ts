import { summariseBehaviour } from '../../../base/text/behaviour-summary.ts';
import { clip } from '../../../base/text/clip.ts';
import { UsageError } from '../../../core/errors.ts';
import type { Behaviour } from '../../../core/schemas/behaviour.ts';
import { compareCommand } from '../../../operations/compare.ts';
import { openProject } from '../../../operations/project.ts';
import { stopSignal } from '../exit.ts';
import { type GlobalOptions, lines, paint, present, tell } from '../terminal.ts';
import { tellActivity } from '../views/progress.ts';

const COLOURS: Record<string, 'red' | 'green'> = { '-': 'red', '+': 'green' };

function render(result: Behaviour): string {
  const { difference, changed, after } = result;
  // Two sides that fail alike have usually not reached the code.
  const isTrouble = !difference && (changed !== false || after.exit !== 0);
  return lines(
    ...(difference ? difference.split('\n').map((line) => paint(COLOURS[line[0] ?? ''] ?? 'dim', line)) : []),
    isTrouble && (clip(after.output.trimEnd(), 2000) || false),
    paint(changed === false ? 'green' : 'yellow', summariseBehaviour(result)),
  );
}

export async function compare(words: string[], options: GlobalOptions & { base?: string }): Promise<number> {
  // Commander drops the "--" that parts the ref from the command.
  const dashes = process.argv.indexOf('--');
  const command = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  const [ref, ...more] = words.slice(0, words.length - command.length);
  if (command.length === 0 || more.length > 0)
    throw new UsageError('Put the command after "--", as in: hive compare -- node cli.js --help');
  const result = await compareCommand(await openProject(options.C ?? '.'), {
    command: command.length === 1 ? command.join('') : command,
    ref,
    base: options.base,
    signal: stopSignal(),
    onComparison: tell,
    onEvent: tellActivity,
  });
  present(options, result, render);
  return result.changed === false ? 0 : 1;
}
