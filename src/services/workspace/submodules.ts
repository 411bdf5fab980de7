import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fields, git, tryGit } from './git.ts';

/** Checks out clean submodules, from the user's own copies in `modules` where there are any. */
export async function updateSubmodules(
  directory: string,
  modules: string,
  env?: Record<string, string>,
): Promise<void> {
  if (!existsSync(join(directory, '.gitmodules'))) return;
  const declared = await tryGit(directory, [
    'config',
    '-z',
    '-f',
    '.gitmodules',
    '--get-regexp',
    '^submodule\\..*\\.path$',
  ]);
  for (const entry of fields(declared.stdout)) {
    const [, name = '', path = ''] = entry.match(/^submodule\.(.*)\.path\n(.*)$/s) ?? [];
    // .gitmodules may list what the tree no longer has.
    if (!(await git(directory, ['ls-files', '--stage', '--', path], { env })).startsWith('160000')) continue;
    const own = join(modules, name);
    const hasOwn = !name.includes('..') && existsSync(own);
    const source = hasOwn ? ['-c', 'protocol.file.allow=always', '-c', `submodule.${name}.url=${own}`] : [];
    await git(directory, [...source, 'submodule', 'update', '--init', '--force', '--checkout', '--', path], { env });
    await git(join(directory, path), ['clean', '-ffdxq']);
    await updateSubmodules(join(directory, path), join(own, 'modules'));
  }
}
