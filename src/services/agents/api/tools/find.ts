import { realpath } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { describeExit, runProcess } from '../../../../base/process/run.ts';
import { firstLine } from '../../../../base/text/clip.ts';
import { fields, git } from '../../../workspace/git.ts';
import { confine } from './confine.ts';
import { defineTool } from './tool.ts';

const SEARCH_TIMEOUT_MS = 60_000;
const MAX_FOUND_CHARACTERS = 2_000_000;
const MAX_LINE_CHARACTERS = 300;

const path = z.string().optional().describe('A folder or file to look in');

async function pathspecOf(checkout: string, within = '.'): Promise<string> {
  const inside = relative(await realpath(checkout), await confine(checkout, within));
  return inside ? `:(literal)${inside.replaceAll(sep, '/')}` : '.';
}

function listing(lines: string[], limit: number): string {
  const text = lines.join('\n');
  if (text.length <= limit) return text || 'Nothing found.';
  return `${text.slice(0, Math.max(0, text.lastIndexOf('\n', limit)))}\n[There is more. Narrow it down.]`;
}

export const listFiles = defineTool({
  description: 'Lists the files that git does not ignore.',
  inputSchema: z.object({ path, glob: z.string().optional().describe('Such as *.ts or src/**/*.py') }),
  label: (input) => `List ${input.glob || input.path || 'files'}`,
  async run({ path: within, glob }, { call, limit }): Promise<string> {
    const pathspec = await pathspecOf(call.cwd, within);
    const all = fields(await git(call.cwd, ['ls-files', '-z', '-co', '--exclude-standard', '--', pathspec]));
    const deleted = new Set(fields(await git(call.cwd, ['ls-files', '-z', '--deleted', '--', pathspec])));
    const matches = picomatch(glob ? [glob, `**/${glob}`] : '**', { dot: true });
    // Files near the root come first, since a long list is cut.
    const found = [...new Set(all)].filter((file) => !deleted.has(file) && matches(file)).sort();
    return listing(
      found.sort((one, other) => one.split('/').length - other.split('/').length),
      limit,
    );
  },
});

export const search = defineTool({
  description: 'Finds the lines that match a POSIX extended regular expression, in files that git does not ignore.',
  inputSchema: z.object({ pattern: z.string().min(1), path, ignore_case: z.boolean().optional() }),
  label: (input) => `Search ${input.pattern}`,
  async run(input, { call, limit }): Promise<string> {
    const flags = [
      '--untracked',
      '--no-color',
      '--no-recurse-submodules',
      '-nIE',
      ...(input.ignore_case ? ['-i'] : []),
    ];
    const pathspec = await pathspecOf(call.cwd, input.path);
    const enough = new AbortController();
    const timeout = AbortSignal.timeout(SEARCH_TIMEOUT_MS);
    let found = '';
    const end = await runProcess({
      command: ['git', '-c', 'core.quotePath=false', 'grep', ...flags, '-e', input.pattern, '--', pathspec],
      cwd: call.cwd,
      signal: AbortSignal.any([call.signal, enough.signal, timeout]),
      onOutput(text, stream) {
        if (found.length > MAX_FOUND_CHARACTERS) enough.abort();
        else if (stream === 'stdout') found += text;
      },
    });
    if (timeout.aborted) throw new Error('The search took too long. Narrow it down.');
    const complete = end.code === 0 || end.code === 1;
    if (!complete && !enough.signal.aborted) throw new Error(`The search ${describeExit(end)}. ${end.stderrTail}`);
    const lines = found
      .split('\n')
      .filter(Boolean)
      .map((line) => firstLine(line, MAX_LINE_CHARACTERS));
    return listing(enough.signal.aborted ? [...lines, '[The search stopped here. Narrow it down.]'] : lines, limit);
  },
});
