// What the diff alone shows that a person should know.

import { posix } from 'node:path';
import parseDiff from 'parse-diff';
import type { Attention } from '../../core/schemas/attention.ts';
import type { ChangedFile } from '../../core/schemas/change.ts';
import type { Proof } from '../../core/schemas/evidence.ts';
import { git } from '../workspace/git.ts';
import { describeCi, isCiFile } from './ci.ts';
import { describeDependencies, isLockfile, isManifest } from './dependencies.ts';
import { type Line, silencedIn, testAwareIn } from './lines.ts';
import { migrationsIn } from './migrations.ts';

/** A longer line is generated code. */
const MAX_LINE_CHARACTERS = 1000;

export interface Change {
  base: string;
  commit: string;
  files: ChangedFile[];
  /** What the proof took each file for. A file that it has not seen counts as code. */
  roles?: Proof['files'];
}

async function linesOf(root: string, { base, commit }: Change): Promise<{ added: Line[]; removed: Line[] }> {
  const patch = await git(root, ['diff-tree', '-p', '-M', '-U0', base, commit]);
  const lines = (type: 'add' | 'del'): Line[] =>
    files.flatMap(({ from = '', to = '', deleted, chunks }) =>
      chunks
        .flatMap(({ changes }) => changes)
        .filter((change) => change.type === type && change.content.length <= MAX_LINE_CHARACTERS)
        .map((change) => ({
          file: deleted ? from : to,
          line: 'ln' in change ? change.ln : 0,
          text: change.content.slice(1),
        })),
    );
  const files = parseDiff(patch);
  return { added: lines('add'), removed: lines('del') };
}

/** A file's text before and after. Undefined on a side that lacks it. */
function textsOf(root: string, { base, commit }: Change, file: ChangedFile): Promise<(string | undefined)[]> {
  const read = (name: string, mode: string | null): Promise<string> | undefined =>
    mode === null || mode === '160000' ? undefined : git(root, ['cat-file', 'blob', name]);
  return Promise.all([
    read(`${base}:${file.from ?? file.path}`, file.oldMode),
    read(`${commit}:${file.path}`, file.newMode),
  ]);
}

async function inSettings(root: string, change: Change, files: ChangedFile[]): Promise<Attention[]> {
  const items: Attention[] = [];
  for (const file of files) {
    const { path, from = path } = file;
    if (isCiFile(path) || isCiFile(from)) {
      const [before, after] = await textsOf(root, change, file);
      items.push({ kind: 'ci', message: describeCi(before, isCiFile(path) ? after : undefined), file: path });
    }
    const message = isManifest(path) && (await describeDependencies(path, ...(await textsOf(root, change, file))));
    if (message) items.push({ kind: 'dependency', message, file: path });
  }
  const explained = items.flatMap(({ kind, file = '' }) => (kind === 'dependency' ? file : []));
  for (const { path } of files.filter((file) => isLockfile(file.path))) {
    const folder = posix.join(posix.dirname(path), '/').replace(/^\.\/$/, '');
    if (!explained.some((manifest) => manifest.startsWith(folder)))
      items.push({ kind: 'dependency', message: 'It was changed, although no manifest asks for that.', file: path });
  }
  return items;
}

export async function attentionInChange(root: string, change: Change): Promise<Attention[]> {
  const roles = new Map(change.roles?.map(({ path, role }) => [path, role]));
  const roleOf = (path: string): string => roles.get(path) ?? 'code';
  const outsideTests = change.files.filter(({ path }) => roleOf(path) !== 'test');
  const outsideDocs = outsideTests.filter(({ path }) => roleOf(path) !== 'docs');
  const [{ added, removed }, settings, migrations] = await Promise.all([
    linesOf(root, change),
    inSettings(root, change, change.files),
    migrationsIn(root, change.commit, outsideDocs),
  ]);
  const inProduct = added.filter(({ file }) => ['code', 'unknown'].includes(roleOf(file)));
  const inSource = added.filter(({ file }) => roleOf(file) !== 'docs');
  return [...testAwareIn(inProduct, removed), ...silencedIn(inSource, removed), ...settings, ...migrations];
}
