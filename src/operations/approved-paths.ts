import { join, relative, resolve } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Work } from '../core/schemas/facts.ts';
import type { Project } from '../orchestration/project/project.ts';
import type { Config } from '../services/config/schema.ts';
import { openTree } from '../services/source/tree.ts';

/** A path may be given from the root, or from the folder that the user is in. */
function readingsOf({ root, folder }: Project, path: string): string[] {
  return [root, join(root, folder)].map((start) => relative(root, resolve(start, path)).replaceAll('\\', '/'));
}

/** The paths that the user approves, as the proof names them. */
export function approvedPaths(project: Project, config: Config, paths: string[] = []): string[] {
  if (paths.length > 0 && config.testChanges === 'nobody') {
    throw new UsageError(
      'hive.yaml says that nobody may approve a changed test. Restore the test, or change "testChanges" on the base.',
    );
  }
  return [...new Set(paths.flatMap((path) => readingsOf(project, path)))];
}

/** A mistyped path or a folder approves nothing, which would otherwise show only after the tests have run. */
export async function unknownPathNotices(project: Project, work: Work, paths: string[] = []): Promise<string[]> {
  if (paths.length === 0) return [];
  const trees = await Promise.all([work.base, work.commit].map((commit) => openTree(project.root, commit)));
  return paths
    .filter((path) => !readingsOf(project, path).some((file) => trees.some(({ files }) => files.has(file))))
    .map((path) => `There is no file ${path} to approve. Name each file by its path.`);
}
