import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { injectedPath } from '../../../base/process/injected.ts';
import { firstLine } from '../../../base/text/clip.ts';
import { suggest } from '../../../base/text/nearest.ts';
import { plain } from '../../../base/text/plain.ts';
import { UsageError } from '../../../core/errors.ts';
import { listRuns } from '../../../operations/history/runs.ts';
import { openProject } from '../../../operations/project.ts';

const SHELLS = ['bash', 'zsh', 'fish'];
const MAX_IDS = 50;

type Offer = [word: string, description: string];

/** The subcommand that the typed words lead to, and the arguments that it has been given. */
function locate(program: Command, words: string[]): { command: Command; given: string[]; folder: string } {
  let command = program;
  const given: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    const option = [...command.options, ...program.options].find(({ long, short }) => word === long || word === short);
    const subcommand = given.length === 0 && command.commands.find((one) => one.name() === word);
    if (option?.required) index++;
    else if (subcommand) command = subcommand;
    else if (!word.startsWith('-')) given.push(word);
  }
  return { command, given, folder: (words.includes('-C') && words[words.indexOf('-C') + 1]) || '.' };
}

async function idsOf(kind: 'run' | 'task', folder: string): Promise<Offer[]> {
  const project = await openProject(folder);
  const items = kind === 'run' ? listRuns(project, { limit: MAX_IDS }) : project.board.unfinished(MAX_IDS);
  return items.map((item) => [item.id, `${'status' in item ? item.status : item.state}, ${item.title}`]);
}

/** No offer leaves the shell to complete file names. */
async function offersFor(program: Command, before: string[], current: string): Promise<Offer[]> {
  const { command, given, folder } = locate(program, before);
  const options = command === program ? program.options : [...command.options, ...program.options];
  const awaited = options.find(({ long, short, required }) => required && [long, short].includes(before.at(-1) ?? ''));
  if (awaited?.long === '--after') return idsOf('task', folder);
  if (awaited) return awaited.argChoices?.map((choice) => [choice, '']) ?? [];
  if (current.startsWith('-')) return options.map(({ long, short, description }) => [long ?? short ?? '', description]);
  if (given.length > 0) return [];
  if (command.commands.length > 0) return command.commands.map((one) => [one.name(), one.description()]);
  if (/[<[]run[>\]]/.test(command.usage())) return idsOf('run', folder);
  return command.parent?.name() === 'board' && command.usage().includes('<id>') ? idsOf('task', folder) : [];
}

/** Prints a shell's script, or, for that script, what may follow the typed words. */
export async function completion(program: Command, words: string[], options: { words?: boolean }): Promise<number> {
  if (options.words) {
    const current = words.at(-1) ?? '';
    const offers = (await offersFor(program, words.slice(0, -1), current)).filter(([word]) => word.startsWith(current));
    for (const [word, description] of offers) console.log(`${word}\t${firstLine(plain(description), 70)}`);
    return 0;
  }
  const [shell = ''] = words;
  if (!SHELLS.includes(shell)) throw new UsageError(`Unknown shell "${shell}". ${suggest(shell, SHELLS)}`);
  process.stdout.write(readFileSync(injectedPath(`interfaces/cli/injected/completion.${shell}`)));
  return 0;
}
