import { listNames } from '../../base/text/names.ts';
import type { Tree } from '../source/tree.ts';
import { holds, type Language, projectsOf } from './projects.ts';

const SOURCES: [Language, RegExp][] = [
  ['node', /\.([cm]?[jt]sx?|vue|svelte)$/],
  ['python', /\.py$/],
  ['go', /\.go$/],
  ['rust', /\.rs$/],
  ['jvm', /\.(java|kt|scala)$/],
];

/** A sentence on the changed source files that lie in no detected project of their language, if there are any. */
export async function describeUnreached(tree: Tree, changed: string[]): Promise<string[]> {
  const projects = await projectsOf(tree);
  // A Makefile may run anything.
  if (projects.some(({ language }) => language === 'make')) return [];
  const unreached = changed.filter((file) => {
    const language = SOURCES.find(([, pattern]) => pattern.test(file))?.[0];
    return language && !projects.some((project) => project.language === language && holds(project, file));
  });
  return unreached.length > 0 ? [`No check was found for these changed files: ${listNames(unreached)}.`] : [];
}
