import type { FailureKind } from '../../../src/core/outcome.ts';

interface Explanation {
  /** Follows the name of the agent or the phase. */
  happened: string;
  advice: string;
}

const READ_LOG =
  'Its log shows how far it got. If the cause has passed, follow up to go on; or run again with another agent.';
const SAY_MORE = 'Follow up and say how to go about it. The executor gets this evidence too.';

export const EXPLANATIONS: Record<FailureKind, Explanation> = {
  crash: { happened: 'crashed', advice: READ_LOG },
  timeout: {
    happened: 'ran out of time',
    advice: 'Split the task, or raise limits.stepTimeout or limits.idleTimeout in hive.yaml. Then follow up.',
  },
  provider: { happened: "got errors from its model's provider", advice: READ_LOG },
  empty: { happened: 'ended without a reply or a change', advice: READ_LOG },
  bad_reply: {
    happened: 'gave a reply that Hive could not read',
    advice: 'Its log shows the reply. A stronger model for this role usually keeps to the form.',
  },
  auth: {
    happened: 'is not signed in, or its key was refused',
    advice:
      'Sign it in, or set its key in a terminal and run "hive dashboard" there, which hands the key to this page. Then follow up, or run again.',
  },
  denied: {
    happened: 'was refused a tool that it needed',
    advice: "Allow that tool in the agent's own settings. Then follow up, or run again.",
  },
  rate_limit: {
    happened: 'has used up its quota, or its account has no credit',
    advice:
      'Wait for the quota or add credit at its provider, then resume. Or cancel the run, and run it again with another agent.',
  },
  no_worker: { happened: 'has no worker to run on', advice: 'Start "hive worker" on a machine that has this agent.' },
  diagnostic: { happened: 'reported an error', advice: READ_LOG },
  wrote_files: {
    happened: 'changed files, which only an executor may do',
    advice: 'Those changes were dropped. Run again, with another agent in that role if it happens twice.',
  },
  environment: {
    happened: 'met a problem with this machine or its settings',
    advice: 'No agent is at fault. "hive doctor --checks" looks for the cause. Then follow up, or run again.',
  },
  blocked: { happened: 'needed a person', advice: 'Follow up with the answer.' },
  budget: { happened: 'reached a spending cap', advice: 'Raise the cap under limits in hive.yaml, then resume.' },
  no_change: { happened: 'changed no file', advice: 'Its log may say why. Follow up and name what should change.' },
  check_failed: { happened: 'saw a check fail', advice: SAY_MORE },
  tampering: {
    happened: 'did not accept the changes to the tests',
    advice: 'If the tests are meant to change, follow up and say so. Otherwise ask for them to be restored.',
  },
  unproven: {
    happened: 'found that the tests do not prove the change',
    advice: 'Follow up and ask for the missing tests.',
  },
  rejected: { happened: 'did not accept the work', advice: SAY_MORE },
  conflict: { happened: 'met a merge conflict', advice: SAY_MORE },
};
