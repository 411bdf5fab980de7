import { phasesOf } from '../../core/workflow.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import type { RunSpec } from '../../services/config/run-spec.ts';

export interface CheckOptions extends Controls {
  /** A commit or a branch. By default the working tree, with untracked files and without ignored ones. */
  ref?: string;
  /** The change is compared with its merge base with this. By default it is the default branch. */
  base?: string;
  /** An earlier check. Its very files are checked again, with its options and its approvals. */
  again?: string;
  /** Adds the reviewer. */
  review?: boolean;
  /** The reviewer's agents in order of fallback. It implies `review`. */
  reviewer?: string[];
  /** What the change is meant to do, for the reviewer and the receipt. */
  task?: string;
  /** Changed test files, gates and files with gaps that the user approves. */
  approve?: string[];
  /** Demands a test that fails on the base and passes on the change. */
  prove?: boolean;
  /** Refuses changed lines that the tests do not hold, unless their file is approved. By default as hive.yaml says. */
  strict?: boolean;
  /** Runs only the tests that the change can reach, and gives no receipt. */
  quick?: boolean;
  /** Runs the tests even on a tree that has passed before. */
  fresh?: boolean;
  /** Told what is compared with what, before any check runs. */
  onComparison?(text: string): void;
}

export const NO_TASK =
  'The user made this change, and gave no task. Its commit messages and its diff tell what it is for.';

/** What an earlier check was asked, so that it can be asked again. */
export function optionsOfCheck({ check, task, prove, config, workflow }: RunSpec): CheckOptions {
  const { ref, base, approved = [], approvedGaps = [] } = check ?? {};
  const reviewer = phasesOf(workflow).find(({ action }) => action === 'review')?.agents;
  const approve = [...approved, ...approvedGaps];
  return {
    ref,
    base,
    task: task === NO_TASK ? undefined : task,
    prove,
    strict: config.strict,
    reviewer,
    approve,
    quick: check?.isQuick,
  };
}
