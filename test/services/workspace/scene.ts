import { execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openProject } from '../../../src/orchestration/project/project.ts';
import { Pool } from '../../../src/services/workspace/pool.ts';

export const sh = (cwd, script) => execSync(`set -e; ${script}`, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

/** A repository with one commit, in which `script` has then run. */
export function repository(script = 'true', init = '') {
  const root = join(mkdtempSync(join(tmpdir(), 'workspace-')), 'my repo');
  mkdirSync(root);
  sh(root, `git init -qb main ${init}; echo a > a; git add a; git commit -qm Start; ${script}`);
  return root;
}

export async function poolOf(root) {
  const project = await openProject(root);
  return new Pool(project, project.leases);
}

/** A checkout of the repository's HEAD. `inside` runs a script there. */
export async function checkoutOf(root) {
  const { checkout, giveBack } = (await poolOf(root)).borrow('work', 'run1');
  const head = sh(root, 'git rev-parse HEAD');
  await checkout.moveTo(head);
  return { checkout, giveBack, head, inside: (script) => sh(checkout.directory, script) };
}
