import { clip } from '../base/text/clip.ts';
import type { Work } from '../core/schemas/facts.ts';
import { isTestPath } from '../services/source/names.ts';
import { git } from '../services/workspace/git.ts';

const DIFF_CHARACTERS = 200_000;
const LIST_CHARACTERS = 30_000;
/** A lockfile's or generated file's diff up to this size is shown, since a hand edit of one deserves a look. */
const SMALL_CHARACTERS = 3000;
/** Every file gets this much before source gets the rest, so that none is hidden. */
const LEAST_CHARACTERS = 1000;

const LOCKFILE =
  /(^|\/)([^/]+\.(lock|lockb|lockfile)|[^/]+[.-]lock\.(json|ya?ml|hcl)|npm-shrinkwrap\.json|go\.(work\.)?sum|Package\.resolved)$/;
const GENERATED =
  /\.min\.(js|css)$|\.([cm]?js|css)\.map$|\.pb\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$|[._]generated\.\w+$|\.g\.dart$|(^|\/)__generated__\//;
const DOCUMENT_OR_DATA = /\.(mdx?|rst|txt|adoc|csv|tsv|jsonl?|svg|po|snap)$/i;

/** In the order in which they get the budget. */
const KINDS = ['source', 'test', 'other', 'generated', 'lockfile'] as const;

interface FileDiff {
  path: string;
  /** Such as "+12 -3". */
  size: string;
  patch: string;
  kind: (typeof KINDS)[number];
  /** How many characters of the patch are shown. */
  room: number;
}

/** By the attributes in the user's own index, so that an agent cannot hide a file by marking it. */
async function markedAsGenerated(root: string, paths: string[]): Promise<Set<string>> {
  const args = ['check-attr', '--cached', '-z', '--stdin', 'linguist-generated'];
  const output = await git(root, args, { input: paths.join('\0') });
  const rows = [...output.matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g)];
  return new Set(rows.flatMap(([, path = '', value]) => (value === 'set' || value === 'true' ? path : [])));
}

function kindOf(path: string, patch: string, generated: Set<string>): FileDiff['kind'] {
  if (LOCKFILE.test(path)) return 'lockfile';
  if (GENERATED.test(path) || generated.has(path)) return 'generated';
  if (DOCUMENT_OR_DATA.test(path) || /^[^\n]*\ndeleted file(?!.*\ndiff --git )/s.test(patch)) return 'other';
  return isTestPath(path) ? 'test' : 'source';
}

async function readDiff(root: string, { base, commit }: Work): Promise<FileDiff[]> {
  const compare = (...options: string[]): Promise<string> =>
    git(root, ['diff-tree', '-r', '-M', ...options, base, commit]);
  const [counts, diff] = await Promise.all([compare('--numstat', '-z'), compare('-p')]);
  // A file that became a link has two patches under the same header, and one row of counts.
  const patches = new Map<string, string>();
  for (const patch of `${diff}\n`.split(/(?<=\n)(?=diff --git )/)) {
    const header = patch.slice(0, patch.indexOf('\n'));
    patches.set(header, (patches.get(header) ?? '') + patch);
  }
  const texts = [...patches.values()];
  // The row of a renamed file has an empty field, then the old path and the new one.
  const rows = [...counts.matchAll(/([\d-]+)\t([\d-]+)\t(?:\0[^\0]+\0)?([^\0]+)\0/g)];
  const generated = await markedAsGenerated(
    root,
    rows.map(([, , , path = '']) => path),
  );
  return rows.map(([, added, removed, path = ''], index) => {
    const patch = texts[index] ?? '';
    return {
      path,
      size: added === '-' ? 'binary' : `+${added} -${removed}`,
      patch,
      kind: kindOf(path, patch, generated),
      room: 0,
    };
  });
}

function isSummarised({ kind, patch }: FileDiff): boolean {
  return (kind === 'lockfile' || kind === 'generated') && patch.length > SMALL_CHARACTERS;
}

/** Shares the budget equally, up to `most` for each file; what a short file leaves goes to the longer ones. Returns the rest. */
function share(files: FileDiff[], budget: number, most: number = DIFF_CHARACTERS): number {
  let left = budget;
  for (const [index, file] of files.toSorted((a, b) => a.patch.length - b.patch.length).entries()) {
    const more = Math.min(file.patch.length - file.room, most, Math.floor(left / (files.length - index)));
    file.room += more;
    left -= more;
  }
  return left;
}

function omissionOf(file: FileDiff): string {
  const what = isSummarised(file) ? `${file.kind}, not shown` : 'cut';
  return `- ${file.path} (${file.size}): ${what}`;
}

/** The diff for a reviewer, source first. `isCut` says that more than lockfiles was left out. */
export async function diffOf(root: string, work: Work): Promise<{ text: string; isCut?: true }> {
  if (work.offer !== 'change') return { text: '' };
  const files = (await readDiff(root, work)).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const shown = files.filter((file) => !isSummarised(file));
  const reserve = DIFF_CHARACTERS / 4;
  let left = DIFF_CHARACTERS - reserve + share(shown, reserve, LEAST_CHARACTERS);
  for (const kind of KINDS)
    left = share(
      shown.filter((file) => file.kind === kind),
      left,
    );

  const isWhole = ({ room, patch }: FileDiff): boolean => room === patch.length;
  // A scrap of a patch tells less than its line in the list.
  const patches = shown.flatMap((file) =>
    isWhole(file) || file.room >= LEAST_CHARACTERS / 4 ? clip(file.patch, file.room) : [],
  );
  const omitted = files.filter((file) => !isWhole(file));
  const list = clip(omitted.map(omissionOf).join('\n'), LIST_CHARACTERS);
  const preface = list && `These files are not shown whole. Read what you need of them in the folder.\n${list}\n\n`;
  const text = preface + patches.join('').replace(/\n$/, '');
  return omitted.some(({ kind }) => kind !== 'lockfile') ? { text, isCut: true } : { text };
}
