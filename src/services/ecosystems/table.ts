import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Language } from '../source/language.ts';
import type { Tree } from '../source/tree.ts';
import { cmake } from './cmake/index.ts';
import type { Ecosystem } from './ecosystem.ts';
import { go } from './go/index.ts';
import { jvm } from './jvm/index.ts';
import { node } from './node/index.ts';
import { php } from './php/index.ts';
import { python } from './python/index.ts';
import { ruby } from './ruby/index.ts';
import { rust } from './rust/index.ts';

/** The checks of one folder run in this order. */
export const ECOSYSTEMS: Ecosystem[] = [node, go, rust, jvm, python, ruby, php, cmake];

const TASK_RUNNER_FILES = ['[Jj]ustfile', 'Taskfile.{yml,yaml}', '.env.test', '.env.test.*'];
/** Source in languages that have no record. */
const OTHER_SOURCE =
  /\.(cs|fs|groovy|clj|swift|m|mm|pl|pm|lua|sh|bash|ps1|exs?|erl|hs|ml|dart|zig|nim|r|jl|sql|astro|coffee|pyx|sol)$/i;

export interface Grammar {
  name: string;
  language: Language;
}

/** By file extension. The build copies each into `dist/grammars`. */
const GRAMMARS: ReadonlyMap<string, Grammar> = new Map(
  ECOSYSTEMS.flatMap(({ language }) =>
    language ? Object.entries(language.grammars).map(([ending, name]) => [ending, { name, language }] as const) : [],
  ),
);

/** Compiled at the first use, since most commands ask none of these questions. */
function anyNamed(globs: string[]): (path: string) => boolean {
  let matches: picomatch.Matcher | undefined;
  return (path) => {
    matches ??= picomatch(`**/{${globs.join(',')}}`, { dot: true });
    return matches(path);
  };
}

export const DEPENDENCY_FILES = ['Makefile', ...ECOSYSTEMS.flatMap((each) => [...each.manifests, ...each.lockfiles])];
export const isDependencyFile = anyNamed(DEPENDENCY_FILES);
export const isManifest = anyNamed(ECOSYSTEMS.flatMap(({ manifests }) => manifests));
export const isTestSetting = anyNamed([
  ...TASK_RUNNER_FILES,
  ...ECOSYSTEMS.flatMap(({ testSettings }) => testSettings),
]);

export function ecosystemOfSource(path: string): Ecosystem | undefined {
  return ECOSYSTEMS.find(({ sources }) => sources.includes(posix.extname(path)));
}

export function isSource(path: string): boolean {
  return ecosystemOfSource(path) !== undefined || OTHER_SOURCE.test(path);
}

export function grammarOf(path: string): Grammar | undefined {
  return GRAMMARS.get(posix.extname(path));
}

export function isSelectable(path: string): boolean {
  return ecosystemOfSource(path)?.selectable?.test(path) ?? false;
}

export function buildErrorIn(output: string): string | undefined {
  return ECOSYSTEMS.map(({ buildError }) => buildError?.exec(output)?.[0]).find(Boolean);
}

/** Paths in the checkout. */
export async function compilerCaches(checkout: string, tree: Tree): Promise<string[]> {
  return (await Promise.all(ECOSYSTEMS.map(({ cachesOf }) => cachesOf?.(checkout, tree) ?? []))).flat();
}

/** Paths in the user's checkout. */
export async function neededCopies(tree: Tree, root: string, isForChecks: boolean): Promise<string[]> {
  return (await Promise.all(ECOSYSTEMS.map(({ copiesOf }) => copiesOf?.(tree, root, isForChecks) ?? []))).flat();
}
