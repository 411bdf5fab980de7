import { shellWord } from '../base/text/shell-word.ts';
import { UsageError } from '../core/errors.ts';
import type { Behaviour } from '../core/schemas/behaviour.ts';
import type { Controls } from '../orchestration/engines/run-context.ts';
import type { Project } from '../orchestration/project/project.ts';
import { openStepContext } from '../orchestration/project/step-context.ts';
import { durationMs } from '../services/config/values.ts';
import { findCheckBase } from '../services/workspace/check-base.ts';
import { resolveCommit, treeOf, workAt } from '../services/workspace/repository.ts';
import { withUncommitted } from '../services/workspace/working-tree.ts';
import { probe } from '../steps/probe.ts';
import { Step } from '../steps/step.ts';
import { configForCheck } from './check/config.ts';

export interface CompareOptions extends Pick<Controls, 'signal' | 'onEvent'> {
  /** A shell command, or a program with its arguments. */
  command: string | string[];
  /** A commit or a branch. By default the working tree, with untracked files and without ignored ones. */
  ref?: string;
  /** The change is compared with its merge base with this. By default it is the default branch. */
  base?: string;
  /** Told what is compared with what, before anything runs. */
  onComparison?(text: string): void;
}

const KEPT_CHARACTERS = 1_000_000;

/** Runs a command in clean checkouts of a change and of its base. An agent's command has the limits of a reviewer's probe. */
export async function compareCommand(
  project: Project,
  options: CompareOptions,
  { isAgent = false } = {},
): Promise<Behaviour> {
  const { root, folder } = project;
  const { command, ref, signal = new AbortController().signal } = options;
  const run = typeof command === 'string' ? command : command.map(shellWord).join(' ');
  if (!run.trim() || run.includes('\0')) throw new UsageError('Name the command to run on both sides.');
  const commit = await resolveCommit(root, ref ?? 'HEAD');
  const committed = commit && (await workAt(root, commit));
  if (!committed)
    throw new UsageError(
      ref
        ? `"${ref}" is not a commit. Name a branch, a tag or a commit of this clone.`
        : 'This repository has no commit yet. Commit your files first.',
    );
  const merging = ref ? undefined : await resolveCommit(root, 'MERGE_HEAD');
  const tip = ref ? committed : await withUncommitted(root, committed, 'Uncommitted changes', [], merging);
  const base = await findCheckBase(root, ref ?? 'HEAD', options.base, tip.commit);
  const [name, baseName] = [ref ?? 'the working tree', `${base.name} (${base.commit.slice(0, 8)})`];
  if (tip.tree === (await treeOf(root, base.commit)))
    throw new UsageError(
      `Nothing to compare: ${name} is the same as its base, ${baseName}. Name another base, such as HEAD~1.`,
    );
  options.onComparison?.(`Comparing ${name} with ${baseName}`);

  const work = { ...tip, base: base.commit };
  const config = await configForCheck(root, work, []);
  const context = openStepContext(project, 'compare', config, options.onEvent);
  const step = new Step(context, new Date().toISOString().replaceAll(':', ''), 'tester', signal);
  const how = isAgent
    ? {}
    : { confine: false, timeMs: durationMs(config.limits.stepTimeout), keptCharacters: KEPT_CHARACTERS };
  const [result] = await probe(step, work, [{ name: 'command', run }], { folder, ...how }).finally(() => step.close());
  if (!result) throw new Error('The command gave no result');
  return { ...result, run: context.secrets.hide(run) };
}
