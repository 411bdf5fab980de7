// A reading call loads nothing from the checkout, where the candidate could have changed the rules or added hooks.
// The rules are read from the base instead.
import { posix } from 'node:path';
import { fields, git } from '../../../workspace/git.ts';
import { type ProjectAtBase, readOnBase } from './base-file.ts';

const RULE_FILE = /(^|\/)(CLAUDE|AGENTS)\.md$|^\.claude\/rules\/.+\.md$/;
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

/** The project's rules on the base, with the files that they import, as text for the system prompt. */
export async function rulesOnBase(project: ProjectAtBase): Promise<string | undefined> {
  const files = new Set(fields(await git(project.root, ['ls-tree', '-r', '-z', '--name-only', project.base])));
  const ruleFiles = [...files].filter((path) => RULE_FILE.test(path));
  // A set's iterator also visits the imports that are added on the way.
  const wanted = new Set(ruleFiles.filter(isForWholeProject));
  const shown = new Map<string, string>();
  const leftOut: string[] = [];
  let room = MAX_CHARACTERS;

  async function take(path: string): Promise<string> {
    const text = shown.size < MAX_FILES ? await readOnBase(project, path) : undefined;
    if (text === undefined || text.length > room) leftOut.push(path);
    else if (!shown.has(text)) {
      shown.set(text, path);
      room -= text.length;
    }
    return text ?? '';
  }

  for (const path of wanted) {
    for (const target of importsOf(path, await take(path))) if (files.has(target)) wanted.add(target);
  }
  for (const path of ruleFiles) if (!wanted.has(path)) await take(path);
  if (ruleFiles.length === 0) return undefined;
  return [
    "These are the project's rules, as they stood before the work on this task. A CLAUDE.md or AGENTS.md in a " +
      'folder applies to the files in that folder. Where the checkout has other versions, these count.',
    ...[...shown].map(([text, path]) => `<rules file="${path}">\n${text}\n</rules>`),
    ...(leftOut.length > 0 ? [`Read these further rules where they apply: ${leftOut.slice(0, 200).join(', ')}`] : []),
  ].join('\n\n');
}
