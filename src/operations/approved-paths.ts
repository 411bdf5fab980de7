import { join, relative, resolve } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Project } from '../orchestration/project/project.ts';
import type { Config } from '../services/config/schema.ts';

/** The paths that the user approves, as the proof names them. Each may be given from the root or from where they are. */
export function approvedPaths({ root, folder }: Project, config: Config, paths: string[] = []): string[] {
  if (paths.length > 0 && config.testChanges === 'nobody') {
    throw new UsageError('hive.yaml says that nobody may approve a changed test.');
  }
  const fromRoot = (start: string, path: string): string => relative(root, resolve(start, path)).replaceAll('\\', '/');
  return [...new Set(paths.flatMap((path) => [fromRoot(root, path), fromRoot(join(root, folder), path)]))];
}
