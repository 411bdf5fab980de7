import { clip, firstLine } from '../../base/text/clip.ts';
import { describeFindings } from '../../base/text/findings.ts';
import { plain } from '../../base/text/plain.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { describeCheck } from '../../core/evidence.ts';
import { describeDepth, gapsOf, NOTHING_TURNED_GREEN } from '../../core/gaps.ts';
import type { Outcome } from '../../core/outcome.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import { openProject } from '../../orchestration/project/project.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import { git, HIVE_IDENTITY } from '../../services/workspace/git.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { refuseEditedSubmodules } from '../../services/workspace/working-tree.ts';
import { configOfBase } from './base.ts';
import type { Conversation, Limits, Verdict } from './conversation.ts';
import { recheckExcusingOldFailures } from './old-failures.ts';

/** The programs cut a hook's text at about 10,000 characters. */
const MAX_CHARACTERS = 6000;

interface Judgement {
  outcome: Verdict['outcome'] | 'slow' | 'broken';
  text: string;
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
    return { outcome: 'rejected', text: `${outcome.message}\n${describeFindings(outcome.findings)}` };
  }
  const evidence = outcome.value;
  const { checks, redToGreen, editedTests = [], notChecked } = evidence;
  if (checks.length === 0) return { outcome: 'unchecked', text: notChecked.join('\n') };
  const sentences = [
    ...checks.map((check) => firstLine(describeCheck(check), 300)),
    ...(redToGreen.length > 0 ? [] : [NOTHING_TURNED_GREEN]),
    ...(editedTests.length > 0 ? [`Old tests were edited in: ${editedTests.join('; ')}`] : []),
    ...describeDepth(evidence),
    ...notChecked,
  ];
  return { outcome: strict && gapsOf(evidence).length > 0 ? 'gaps' : 'passed', text: sentences.join('\n') };
}

/** Proves `tree` against the conversation's base, with no approvals. It stores no run. */
export async function proveTree(
  root: string,
  base: Conversation['base'],
  tree: string,
  { seconds, stopSignal }: Limits,
): Promise<Judgement & Pick<Verdict, 'maxBlocks'>> {
  const [stopped, expired] = [stopSignal(), AbortSignal.timeout(seconds * 1000)];
  try {
    await refuseEditedSubmodules(root);
    const config = await configOfBase(root, base);
    // The user waits at each stop, so mutants are tried only where their result is acted on.
    const limits = config.strict ? config.limits : { ...config.limits, mutants: 0 };
    const context = openStepContext(await openProject(root), 'hook', { ...config, limits });
    const outcome = await recheckExcusingOldFailures(context, AbortSignal.any([stopped, expired]), {
      base: await commitOf(root, base.tree, base.head),
      candidate: await commitOf(root, tree, await resolveCommit(root, 'HEAD')),
    });
    const found = describe(context.secrets.hideIn(outcome), config.strict);
    return { ...found, text: clip(plain(found.text), MAX_CHARACTERS), maxBlocks: config.limits.revisions };
  } catch (error) {
    stopped.throwIfAborted();
    if (expired.aborted)
      return { outcome: 'slow', text: `The checks did not end within ${seconds} seconds.`, maxBlocks: 0 };
    return { outcome: error instanceof UsageError ? 'unchecked' : 'broken', text: messageOf(error), maxBlocks: 0 };
  }
}
