import { clip, firstLine } from '../../base/text/clip.ts';
import { digest } from '../../base/text/digest.ts';
import { describeMainFindings } from '../../base/text/findings.ts';
import { listNames } from '../../base/text/names.ts';
import { plain } from '../../base/text/plain.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { describeCheck, whyUnverified } from '../../core/evidence.ts';
import { describeDepth, gapsOf, NOTHING_TURNED_GREEN } from '../../core/gaps.ts';
import type { Outcome, Rejected } from '../../core/outcome.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import { openProject } from '../../orchestration/project/project.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import { tidy } from '../../orchestration/project/tidy.ts';
import { layerAt } from '../../services/config/at-commit.ts';
import { loadSharedLayers, mergeLayers, withCopies } from '../../services/config/load.ts';
import { parseConfig } from '../../services/config/parse.ts';
import type { Config } from '../../services/config/schema.ts';
import { git, HIVE_IDENTITY } from '../../services/workspace/git.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { recheckAlone } from '../../steps/recheck.ts';
import type { Base, Verdict } from './conversation.ts';

/** The programs cut a hook's text at about 10,000 characters. */
const MAX_CHARACTERS = 6000;

type Judgement = Omit<Verdict, 'maxBlocks'>;

export interface Limits {
  seconds: number;
  /** Called before a check starts. From then on the caller's signals must abort the check instead of killing it. */
  stopSignal(): AbortSignal;
}

async function configOfBase(root: string, { tree, settings }: Base): Promise<Config> {
  const source = 'hive.yaml';
  const own = settings === undefined ? await layerAt(root, tree) : [{ source, values: parseConfig(settings, source) }];
  return withCopies(root, mergeLayers([...own, ...(await loadSharedLayers())]), tree);
}

function changesToApprove({ findings }: Rejected): string[] {
  return findings.flatMap((finding) => {
    const tests = 'tests' in finding && Array.isArray(finding.tests) ? finding.tests : [];
    return ['', ...tests].map((test) => digest([finding.file, test]));
  });
}

/** No ref points to it. Its parent is there for checks that read the history, such as `git describe`. */
function commitOf(root: string, tree: string, parent: string | undefined): Promise<string> {
  const args = ['commit-tree', tree, '-m', 'Working tree', ...(parent ? ['-p', parent] : [])];
  return git(root, args, { env: HIVE_IDENTITY });
}

function describe(outcome: Outcome<Evidence>, strict = false): Judgement {
  if (outcome.outcome === 'failed')
    return { outcome: outcome.kind === 'timeout' ? 'slow' : 'broken', text: outcome.message };
  if (outcome.outcome === 'rejected') {
    const text = `${outcome.message}\n${describeMainFindings(outcome.findings)}`;
    if (!outcome.needsApproval) return { outcome: 'rejected', text };
    return { outcome: 'needs_approval', text, changes: changesToApprove(outcome) };
  }
  const evidence = outcome.value;
  const { checks, notChecked } = evidence;
  const isAllRed = checks.every(({ exitCode, counts }) => exitCode !== 0 && !counts?.passed);
  const unproven = whyUnverified(evidence) ?? (isAllRed ? 'No check passes, with the changes or without.' : undefined);
  if (unproven) return { outcome: 'unchecked', text: [...new Set([unproven, ...notChecked])].join('\n') };
  return { outcome: strict && gapsOf(evidence).length > 0 ? 'gaps' : 'passed', text: describePass(evidence) };
}

function describePass(evidence: Evidence): string {
  const { checks, redToGreen, editedTests = [], oldFailures = [], notChecked } = evidence;
  const sentences = [
    ...checks.map((check) => firstLine(describeCheck(check), 300)),
    ...(oldFailures.length > 0 ? [`These failed before too: ${listNames(oldFailures)}`] : []),
    ...(redToGreen.length > 0 ? [] : [NOTHING_TURNED_GREEN]),
    ...(editedTests.length > 0 ? [`Old tests were edited in: ${editedTests.join('; ')}`] : []),
    ...describeDepth(evidence),
    ...notChecked,
  ];
  return sentences.join('\n');
}

/** Proves `tree` against the conversation's base, with no approvals. It stores no run. */
export async function proveTree(
  root: string,
  base: Base,
  tree: string,
  { seconds, stopSignal }: Limits,
): Promise<Verdict> {
  const [stopped, expired] = [stopSignal(), AbortSignal.timeout(seconds * 1000)];
  try {
    const config = await configOfBase(root, base);
    // The user waits at each stop, so mutants are tried only where their result is acted on.
    const limits = config.strict ? config.limits : { ...config.limits, mutants: 0 };
    const project = await openProject(root);
    const context = openStepContext(project, 'hook', { ...config, limits });
    await context.pool.reclaim();
    const outcome = await recheckAlone(context, AbortSignal.any([stopped, expired]), {
      base: await commitOf(root, base.tree, base.head),
      candidate: await commitOf(root, tree, await resolveCommit(root, 'HEAD')),
      approvals: [],
      allowsNoChecks: true,
      policy: { excuses: 'all', isQuick: true, verdictOnly: false, reuses: 'verdict' },
    });
    // The verdict does not depend on this, and the next run reports a failure in it.
    await tidy(project, context.pool).catch(() => {});
    const found = describe(context.secrets.hideIn(outcome), config.strict);
    const files = outcome.outcome === 'rejected' && outcome.needsApproval;
    const version = files
      ? digest(await git(root, ['--literal-pathspecs', 'ls-tree', tree, '--', ...files]))
      : undefined;
    return { ...found, version, text: clip(plain(found.text), MAX_CHARACTERS), maxBlocks: config.limits.revisions };
  } catch (error) {
    stopped.throwIfAborted();
    if (expired.aborted)
      return { outcome: 'slow', text: `The checks did not end within ${seconds} seconds.`, maxBlocks: 0 };
    return { outcome: error instanceof UsageError ? 'unchecked' : 'broken', text: messageOf(error), maxBlocks: 0 };
  }
}
