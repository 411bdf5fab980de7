import { isPath, locate } from '../../base/process/locate.ts';
import type { Commands } from '../../services/config/detected.ts';
import { listChecks } from '../../services/proof/checks.ts';
import { commandsOf } from '../../services/source/shell.ts';
import { type Observation, ok, problem, warning } from './observation.ts';

const BUILT_IN = /^(cd|echo|exit|set|test|true|false|:|\[)$/;
/** From here on, only running the command would tell which program is meant. */
const OPAQUE = /^(\.|source|export|eval|exec|command|if|for|while|until|case|!|PATH=.*)$|[$`(){}~#<>]/;

/** The programs that a shell command starts, as far as reading it can tell. */
function programsOf(command: string): { programs: string[]; isWhole: boolean } {
  const programs: string[] = [];
  for (const words of commandsOf(command)) {
    const start = words.findIndex((word) => !/^\w+=/.test(word));
    const program = words[start];
    if (words.slice(0, program ? start + 1 : undefined).some((word) => OPAQUE.test(word)))
      return { programs, isWhole: false };
    if (program) programs.push(program);
  }
  return { programs, isWhole: true };
}

function examineCommand(root: string, subject: string, command: string, hasSetup: boolean): Observation {
  const { programs, isWhole } = programsOf(command);
  const missing = programs.filter((program) => !BUILT_IN.test(program) && !locate(program, root));
  // A path may be made by the setup or an earlier part of the command, or be meant from another folder.
  const certain = missing.find((program) => !isPath(program) || (!hasSetup && program === programs[0]));
  if (certain) {
    const remedy = `Install ${certain} or make it executable, or correct the command in hive.yaml.`;
    return problem(subject, `${command}: ${certain} was not found.`, remedy);
  }
  if (missing[0]) {
    return warning(subject, `${command}: ${missing[0]} is not there now.`, 'See that it is made before it is run.');
  }
  return ok(subject, isWhole ? command : `${command} (not all of its programs could be looked up)`);
}

export function examineCommands(root: string, { setup, checks = {} }: Commands): Observation[] {
  const none = warning(
    'checks',
    'There is no test command, so no run ends better than "unverified".',
    'Name one in hive.yaml, such as: checks: { test: make test }',
  );
  const listed = listChecks(checks).map(({ name, run }) => examineCommand(root, `check ${name}`, run, Boolean(setup)));
  return [...(setup ? [examineCommand(root, 'setup', setup, false)] : []), ...(listed.length > 0 ? listed : [none])];
}
