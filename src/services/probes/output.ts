// Makes the outputs of two checkouts comparable, and says how they differ.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { EnvironmentError } from '../../core/errors.ts';
import { tryGit } from '../workspace/git.ts';

const UNSTABLE = '[differs from run to run]';

/** `output` has one character for each byte. */
export function withoutPlaces(output: string, checkouts: string[], temporary: string | undefined): string {
  const names = [...checkouts.map((path) => [path, '<checkout>']), ...(temporary ? [[temporary, '<tmp>']] : [])];
  return names
    .toSorted(([a = ''], [b = '']) => b.length - a.length)
    .reduce(
      (text, [path = '', name = '']) =>
        text.replaceAll(Buffer.from(path).toString('latin1'), name).replaceAll(pathToFileURL(path).pathname, name),
      output,
    );
}

/** The first output, with a mark in place of each line that one of the others lacks. */
export function stablePart([first = '', ...others]: string[]): string {
  const sets = others.filter((other) => other !== first).map((other) => new Set(other.split('\n')));
  return first
    .split('\n')
    .map((line) => (sets.every((set) => set.has(line)) ? line : UNSTABLE))
    .join('\n');
}

/** The lines that differ, each with one neighbour on either side. */
export async function differenceOf(before: string, after: string, scratch: string): Promise<string> {
  if (before === after) return '';
  const folder = mkdtempSync(join(scratch, 'outputs-'));
  // Where only the last line break differs, git must see that.
  const ending = before === `${after}\n` || after === `${before}\n` ? (text: string) => text : withLineBreak;
  writeFileSync(join(folder, 'before'), ending(before));
  writeFileSync(join(folder, 'after'), ending(after));
  const options = ['--no-index', '--no-color', '--no-ext-diff', '--no-textconv', '--text', '--unified=1'];
  const settings = ['-c', 'core.autocrlf=false', '-c', 'diff.suppressBlankEmpty=false'];
  const { code, stdout, stderr } = await tryGit(folder, [...settings, 'diff', ...options, 'before', 'after']);
  rmSync(folder, { recursive: true });
  if (code > 1) throw new EnvironmentError(`git diff failed: ${stderr.trim()}`);
  const lines = stdout.slice(stdout.indexOf('\n@@') + 1).split('\n');
  return lines
    .slice(1, -1)
    .map((line) => (line.startsWith('@@') ? '…' : `${line[0]} ${line.slice(1)}`))
    .join('\n');
}

function withLineBreak(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}
