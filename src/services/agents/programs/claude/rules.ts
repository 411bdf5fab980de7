// A reading call loads nothing from the checkout, where the candidate could have changed the rules or added hooks.
// The rules are read from the base instead, and those that git ignores from the user's own checkout.
import { readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fields, git } from '../../../workspace/git.ts';
import { type ProjectAtBase, readOnBase } from './base-file.ts';

const RULE_FILE = /(^|\/)(CLAUDE|CLAUDE\.local|AGENTS)\.md$|^\.claude\/rules\/.+\.md$/;
const PLACES_OF_PRIVATE_RULES = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude/CLAUDE.md', '.claude/rules'];
const IMPORT = /(?<=^|\s)@([\w./-]*[\w-])/g;
const MAX_FILES = 60;
const MAX_CHARACTERS = 80_000;

function importsOf(path: string, text: string): string[] {
  const outsideCode = text.replace(/```[\s\S]*?```|`[^`\n]*`/g, '');
  return [...outsideCode.matchAll(IMPORT)].map(([, target = '']) => posix.join(posix.dirname(path), target));
}

function isForWholeProject(path: string): boolean {
  return !path.includes('/') || path.startsWith('.claude/');
}

/** Only ignored files count: any other in the user's checkout may be part of the change under review. */
async function privateRuleFiles(root: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...PLACES_OF_PRIVATE_RULES];
  return fields(await git(root, args)).filter(
    (path) => RULE_FILE.test(path) && statSync(join(root, path), { throwIfNoEntry: false })?.isFile(),
  );
}

/** Collects rule files up to a limit, each text once. */
class RuleBook {
  readonly #project: ProjectAtBase;
  readonly #tracked: Set<string>;
  readonly #visited = new Set<string>();
  readonly #texts = new Set<string>();
  #room = MAX_CHARACTERS;
  #sections: string[] = [];
  #leftOut: string[] = [];

  constructor(project: ProjectAtBase, tracked: Set<string>) {
    this.#project = project;
    this.#tracked = tracked;
  }

  async addWithImports(paths: string[]): Promise<void> {
    // A set's iterator also visits the imports that are added on the way.
    const wanted = new Set(paths);
    for (const path of wanted) {
      for (const target of importsOf(path, await this.add(path))) if (this.#tracked.has(target)) wanted.add(target);
    }
  }

  /** Returns the file's text, unless it was added before. */
  async add(path: string): Promise<string> {
    if (this.#visited.has(path)) return '';
    this.#visited.add(path);
    const isTracked = this.#tracked.has(path);
    const file = isTracked ? path : join(this.#project.root, path);
    const read = (): Promise<string | undefined> | string =>
      isTracked ? readOnBase(this.#project, path) : readFileSync(file, 'utf8').trim();
    const text = this.#sections.length < MAX_FILES ? await read() : undefined;
    if (text === undefined || text.length > this.#room) this.#leftOut.push(file);
    else if (!this.#texts.has(text)) {
      this.#texts.add(text);
      this.#sections.push(`<rules file="${path}">\n${text}\n</rules>`);
      this.#room -= text.length;
    }
    return text ?? '';
  }

  /** What was added so far is not shown, and will not be added again. */
  takeAsKnown(): void {
    this.#sections = [];
    this.#leftOut = [];
    this.#room = MAX_CHARACTERS;
  }

  describe(preface: string): string | undefined {
    const further = this.#leftOut.slice(0, 200).join(', ');
    const parts = [...this.#sections, ...(further ? [`Read these further rules where they apply: ${further}`] : [])];
    return parts.length > 0 ? [preface, ...parts].join('\n\n') : undefined;
  }
}

async function findRules(project: ProjectAtBase): Promise<{ book: RuleBook; shared: string[]; own: string[] }> {
  const [listing, own] = await Promise.all([
    git(project.root, ['ls-tree', '-r', '-z', '--name-only', project.base]),
    privateRuleFiles(project.root),
  ]);
  const tracked = fields(listing);
  return { book: new RuleBook(project, new Set(tracked)), shared: tracked.filter((path) => RULE_FILE.test(path)), own };
}

/** All of the project's rules, with the files that they import, as text for the system prompt. */
export async function rulesForReading(project: ProjectAtBase): Promise<string | undefined> {
  const { book, shared, own } = await findRules(project);
  await book.addWithImports([...shared.filter(isForWholeProject), ...own]);
  for (const path of shared) await book.add(path);
  return book.describe(
    "These are the project's rules, as they stood before the work on this task. A CLAUDE.md or AGENTS.md in a " +
      'folder applies to the files in that folder. Where the checkout has other versions, these count.',
  );
}

/** The rules that a reviewer will hold the work to, but that Claude Code does not load from the checkout. */
export async function rulesForWriting(project: ProjectAtBase): Promise<string | undefined> {
  const { book, shared, own } = await findRules(project);
  const general = shared.filter(isForWholeProject);
  // It reads AGENTS.md only where there is no CLAUDE.md.
  const hasOwnGuide = general.some((path) => posix.basename(path).startsWith('CLAUDE.'));
  const missed = [...general.filter((path) => hasOwnGuide && path === 'AGENTS.md'), ...own];
  if (missed.length === 0) return undefined;
  await book.addWithImports(general.filter((path) => !missed.includes(path)));
  book.takeAsKnown();
  await book.addWithImports(missed);
  return book.describe('These rules of the project apply too.');
}
