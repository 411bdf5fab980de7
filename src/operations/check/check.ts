import { clip } from '../../base/text/clip.ts';
import { checkTaskText, titleOf } from '../../base/text/task.ts';
import { UsageError } from '../../core/errors.ts';
import type { Work } from '../../core/schemas/facts.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Phase } from '../../core/workflow.ts';
import { rolePhase, sequence, TESTER } from '../../core/workflow.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import { startRun } from '../../orchestration/runs/start.ts';
import type { CheckDraft, RunSpec } from '../../services/config/run-spec.ts';
import type { Config } from '../../services/config/schema.ts';
import { DEFAULTS } from '../../services/config/schema.ts';
import { pickTeam, requireAgent } from '../../services/config/team.ts';
import { type Explanation, explain } from '../../services/proof/prove.ts';
import { type CheckBase, findCheckBase } from '../../services/workspace/check-base.ts';
import { git } from '../../services/workspace/git.ts';
import { resolveCommit, treeOf, workAt } from '../../services/workspace/repository.ts';
import { withUncommitted } from '../../services/workspace/working-tree.ts';
import { Step } from '../../steps/step.ts';
import { policyOf } from '../../steps/test.ts';
import { approvedPaths, unknownPathNotices } from '../approved-paths.ts';
import { configForCheck, unusedSettingsNotices } from './config.ts';
import { type CheckOptions, NO_TASK, optionsOfCheck } from './options.ts';
import { strayDependencyNotices } from './stray-dependencies.ts';

const WORKING_TREE = 'the working tree';
const MAX_MESSAGES_CHARACTERS = 20_000;

interface Subject extends Pick<RunSpec, 'uncommitted' | 'includes'> {
  work: Work;
  name: string;
  baseName: string;
  notices: string[];
}

/** Hooks and CI name commits by their whole ids. */
function shortName(name: string): string {
  return /^[\da-f]{40,}$/.test(name) ? name.slice(0, 8) : name;
}

async function committedWork(root: string, ref: string | undefined): Promise<Work> {
  const commit = await resolveCommit(root, ref ?? 'HEAD');
  const work = commit && (await workAt(root, commit));
  if (work) return work;
  if (ref === undefined)
    throw new UsageError('This repository has no commit to compare with yet. Commit your files first.');
  throw new UsageError(`"${ref}" is not a commit.`, {
    inTerminal: 'Name one commit or branch, as in: hive check my-branch --base main',
  });
}

async function nothingToCheck(root: string, ref: string | undefined, base: CheckBase): Promise<UsageError> {
  const why = `Nothing to check: ${ref ?? WORKING_TREE} is the same as its base, ${base.name} (${base.commit.slice(0, 8)}).`;
  const parent = `${ref ?? 'HEAD'}~1`;
  const way = `To check its last commit: hive check ${ref ? `${ref} ` : ''}--base ${parent}`;
  return new UsageError(why, { inTerminal: (await resolveCommit(root, parent)) && way });
}

async function subjectOf(root: string, { ref, base: wanted, task }: CheckOptions): Promise<Subject> {
  // While the base's branch is being merged in, what it brings is not part of the change.
  const [committed, merging] = await Promise.all([
    committedWork(root, ref),
    ref ? undefined : resolveCommit(root, 'MERGE_HEAD'),
  ]);
  const work = ref ? committed : await withUncommitted(root, committed, task ?? 'Uncommitted changes', [], merging);
  const base = await findCheckBase(root, ref ?? 'HEAD', wanted, work.commit);
  const name = shortName(ref ?? WORKING_TREE);
  const [baseTree, messages, notices] = await Promise.all([
    treeOf(root, base.commit),
    git(root, ['log', '--reverse', '--no-show-signature', '--format=%B', `${base.commit}..${committed.commit}`]),
    strayDependencyNotices(root, committed.commit, work.commit),
  ]);
  if (work.tree === baseTree) throw await nothingToCheck(root, ref, base);
  return {
    work: { ...work, base: base.commit, offer: 'change', reply: clip(messages.trim(), MAX_MESSAGES_CHARACTERS) },
    name,
    baseName: shortName(base.name),
    notices,
    uncommitted: work === committed ? undefined : work.tree,
    includes: committed.commit === base.commit ? undefined : committed.commit,
  };
}

function subjectOfCheck({ id, check, given, uncommitted, includes }: RunSpec): Subject {
  if (!check) throw new UsageError(`Run ${id} is no check.`);
  const names = { name: check.ref ?? WORKING_TREE, baseName: check.base ?? 'its base' };
  return { work: given.work, ...names, notices: [], uncommitted, includes };
}

function reviewPhases(config: Config, { review, reviewer, quick, agents = {} }: CheckOptions): Phase[] {
  if (!review && !reviewer) return [];
  if (quick)
    throw new UsageError(
      'A reviewed change is verified, which takes a whole run of the tests. Leave out quick or review.',
    );
  const supplied = Object.keys(agents);
  // No executor takes part, so only the reviewer's agents must be installed.
  const roles = { reviewer: config.roles.reviewer };
  const { agents: names } = pickTeam({ ...config, roles }, { reviewer }, supplied).reviewer;
  for (const name of names) requireAgent(name, [...supplied, ...Object.keys(config.agents)], 'roles.reviewer');
  return [rolePhase('reviewer', names)];
}

async function describeComparison(root: string, work: Work, name: string, baseName: string): Promise<string> {
  const shortStat = (await git(root, ['diff', '--shortstat', work.base, work.commit])).trim();
  const baseId = work.base.startsWith(baseName) ? '' : ` (${work.base.slice(0, 8)})`;
  return `Checking ${name} against ${baseName}${baseId}: ${shortStat}`;
}

async function draftCheck(project: Project, asked: CheckOptions): Promise<{ spec: CheckDraft; notices: string[] }> {
  const { root, runs } = project;
  const earlier = asked.again === undefined ? undefined : runs.spec(runs.find(asked.again).id);
  const kept = earlier && optionsOfCheck(earlier);
  const options = { ...asked, ...kept, approve: [...(kept?.approve ?? []), ...(asked.approve ?? [])] };
  if (options.task !== undefined) checkTaskText(options.task);
  const { work, name, baseName, uncommitted, includes, notices } = earlier
    ? subjectOfCheck(earlier)
    : await subjectOf(root, options);
  const named = approvedPaths(project, DEFAULTS, options.approve);
  const loaded = await configForCheck(root, work, named);
  const { strict = loaded.strict } = options;
  // Where nobody may approve a changed test, --approve is still good for a gap.
  const approved = strict && loaded.testChanges === 'nobody' ? [] : approvedPaths(project, loaded, options.approve);
  // Where only a person may approve, --approve is how they do it: a check never waits.
  const config: Config = {
    ...loaded,
    strict,
    testChanges: loaded.testChanges === 'person' ? 'nobody' : loaded.testChanges,
  };
  const workflow = sequence('check', [TESTER, ...reviewPhases(config, options)]);
  options.onComparison?.(await describeComparison(root, work, name, baseName));
  const spec: CheckDraft = {
    title: options.task ?? `Check ${name} against ${baseName}`,
    subject: options.task === undefined && work.reply ? titleOf(work.reply) : undefined,
    task: options.task ?? NO_TASK,
    intent: 'coding',
    workflow,
    given: { work, rejections: [] },
    prove: options.prove ?? false,
    config,
    uncommitted,
    includes,
    check: {
      approved,
      approvedGaps: strict ? named : undefined,
      ref: options.ref,
      base: options.base,
      isQuick: options.quick,
      isFresh: options.fresh,
    },
  };
  const unknown = await unknownPathNotices(project, work, asked.approve);
  return { spec, notices: [...notices, ...unknown, ...(await unusedSettingsNotices(root, work, named))] };
}

/** Gives the proof for a change that no executor made. It changes nothing of the user's. */
export async function checkChange(project: Project, options: CheckOptions): Promise<RunResult> {
  const { spec, notices } = await draftCheck(project, options);
  return startRun(project, spec, options, notices);
}

/** What a check would take each file for, and what it would run. */
export async function explainCheck(project: Project, options: CheckOptions): Promise<Explanation> {
  const { spec } = await draftCheck(project, options);
  const { base, commit: candidate } = spec.given.work;
  const signal = options.signal ?? new AbortController().signal;
  const step = new Step(openStepContext(project, 'explain', spec.config), 'explain', 'tester', signal);
  return explain(step.checkContext, { base, candidate }, policyOf(spec)).finally(() => step.close());
}
