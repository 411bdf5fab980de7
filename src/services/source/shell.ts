import { type ParseEntry, parse } from 'shell-quote';

/** A line goes on past a line break inside quotes. */
const LINE = /(?:(?<!\S)#.*|"(?:\\.|[^"\\])*"|'[^']*'|\\.|.)+/g;
const REDIRECTION = /^&?[<>](?!\()/;

function entriesOf(line: string): ParseEntry[] {
  try {
    return parse(line, (name) => `$${name}`);
  } catch {
    // The library refuses an unclosed `${`. To callers that is a word whose value is unknown.
    return ['$'];
  }
}

function commandsOfLine(line: string): string[][] {
  const commands: string[][] = [[]];
  let isRedirected = false;
  for (const entry of entriesOf(line)) {
    if (typeof entry === 'string' || 'pattern' in entry) {
      if (!isRedirected) commands.at(-1)?.push(typeof entry === 'string' ? entry : entry.pattern);
      isRedirected = false;
    } else if ('op' in entry && REDIRECTION.test(entry.op)) isRedirected = true;
    else commands.push([]);
  }
  return commands.filter((words) => words.length > 0);
}

/** Splits a script into its simple commands, as lists of words. Variables stay as `$NAME`; redirections are dropped. */
export function commandsOf(script: string): string[][] {
  // The library takes a line break for a blank, and lets a comment run to the end of its input.
  const lines = script.replace(/\\\r?\n/g, ' ').match(LINE) ?? [];
  return lines.flatMap(commandsOfLine);
}

/** The shell chooses, so that the same tree has the same command on every machine. */
export function ifInstalled(program: string, command: string, otherwise: string): string {
  return `if command -v ${program} >/dev/null; then ${command}; else ${otherwise}; fi`;
}
