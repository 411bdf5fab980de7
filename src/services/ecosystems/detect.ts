import { quote } from 'shell-quote';
import { folderOf } from '../source/folder.ts';
import { openTree, type Tree } from '../source/tree.ts';
import { type FoundProject, projectsOf } from './projects.ts';
import { ECOSYSTEMS } from './table.ts';

function inFolder(path: string, command: string): string {
  return path === '.' ? command : `cd ${quote([path.replace(/^-/, './-')])} && ${command}`;
}

function nameOf({ path, ecosystem }: FoundProject, all: FoundProject[]): string {
  const language = ecosystem?.name ?? 'make';
  if (all.length === 1) return 'test';
  if (path === '.') return `test-${language}`;
  return all.filter((other) => other.path === path).length > 1 ? `test:${path}:${language}` : `test:${path}`;
}

/** One check for each project. */
export async function checksOf(tree: Tree): Promise<Record<string, string>> {
  const all = await projectsOf(tree);
  return Object.fromEntries(all.map((project) => [nameOf(project, all), inFolder(project.path, project.run)]));
}

export async function detectChecks(root: string, commit: string): Promise<Record<string, string>> {
  return checksOf(await openTree(root, commit));
}

/** Projects in subfolders are set up only for the checks that were detected, since configured ones may not need them. */
export async function detectSetup(root: string, commit: string, hasOwnChecks = false): Promise<string | undefined> {
  const tree = await openTree(root, commit);
  const commands = await Promise.all(ECOSYSTEMS.map(({ setupOf }) => setupOf?.(tree)));
  for (const { path, ecosystem } of hasOwnChecks ? [] : await projectsOf(tree)) {
    const command = path !== '.' && (await ecosystem?.setupOf?.(folderOf(tree, path)));
    if (command) commands.push(`(${inFolder(path, command)})`);
  }
  return commands.filter(Boolean).join(' && ') || undefined;
}
