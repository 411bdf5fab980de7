import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { attentionOf, groupAttention } from '../../../base/text/attention.ts';
import { messageOf, UsageError } from '../../../core/errors.ts';
import type { RunResult } from '../../../core/schemas/run.ts';
import { checkChange } from '../../../operations/check/check.ts';
import { locateFindings } from '../../../operations/check/locate.ts';
import type { CheckOptions } from '../../../operations/check/options.ts';
import { checkOfEvent } from '../../../operations/ci/github.ts';
import type { LabelRules } from '../../../operations/ci/github-label.ts';
import { prepareBase } from '../../../operations/ci/prepare-base.ts';
import { openProject } from '../../../operations/project.ts';
import { exportPictures } from '../../../services/app/pictures.ts';
import { exitCodeOf, stopSignal } from '../exit.ts';
import { showRunning } from '../show-run.ts';
import { type GlobalOptions, lines, present, tell } from '../terminal.ts';
import { annotation, summaryOf, summaryOfError, withoutWorkflowCommands } from '../views/github.ts';
import { tellActivity } from '../views/progress.ts';
import { renderOutcome } from '../views/result.ts';

/** GitHub shows no more for one step. */
const MAX_WARNINGS = 10;

export interface GithubOptions extends GlobalOptions, CheckOptions, LabelRules {}

interface Report {
  code: number;
  summary: string;
  annotations: string[];
}

function adviceFor(
  { status, failure }: RunResult,
  { approvalLabel, selfApproval }: LabelRules,
  objection?: string,
): string | undefined {
  if (status === 'unverified') return 'Name the test command under "checks" in hive.yaml on the base branch.';
  if (!failure?.needsApproval) return undefined;
  const who = `a person with triage or write access${selfApproval ? '' : ' other than the author'}`;
  const how = `If these changes are right, ${who} approves them by adding the label "${approvalLabel}" to the pull request. If it has the label already, remove it and add it again.`;
  return objection ? `${objection} ${how}` : how;
}

async function checkPullRequest(options: GithubOptions): Promise<Report> {
  if (options.ref) throw new UsageError('--github checks the pull request of its event, and takes no commit.');
  const project = await openProject(options.C ?? '.');
  if (process.env.GITHUB_EVENT_NAME === 'push') {
    const commit = await prepareBase(project, { signal: stopSignal(), onEvent: tellActivity });
    const summary = `Hive stored the results of the checks on ${commit.slice(0, 8)} for pull requests against it. It judged nothing.`;
    return { code: 0, summary, annotations: [] };
  }
  const { head, approver, objection, ...compared } = await checkOfEvent(project.root, options);
  let comparison = '';
  const onComparison = (text: string): void => {
    comparison = text;
    tell(text);
  };
  const result = await showRunning((controls) =>
    checkChange(project, { ...options, ...compared, onComparison, ...controls }),
  );
  present({}, result, renderOutcome);
  const { RUNNER_TEMP } = process.env;
  if (RUNNER_TEMP) exportPictures(result.proof?.pages, join(RUNNER_TEMP, 'hive-pages'));
  const findings = await locateFindings(project.root, result.base, head, result.findings ?? []);
  const [code, advice] = [exitCodeOf(result.status), adviceFor(result, options, objection)];
  const level = code === 0 ? 'notice' : 'error';
  const verdict = { message: lines(result.failure?.message ?? `The change is ${result.status}.`, advice) };
  const approved = approver ? (result.proof?.testChanges ?? []) : [];
  const notes = approved.map((file) => ({ file, message: `${approver} approved this change.` }));
  const warnings = groupAttention(attentionOf(result)).flatMap(({ title, items }) =>
    items.map((item) => ({ ...item, message: `${title}: ${item.message}` })),
  );
  return {
    code,
    summary: summaryOf({ ...result, findings }, comparison, [
      ...(advice ? [advice] : []),
      ...(approved.length > 0 ? [`Changed tests, approved by ${approver}: ${approved.join(', ')}`] : []),
    ]),
    annotations: [
      ...[verdict, ...findings.filter(({ file }) => file && result.failure), ...notes].map((each) =>
        annotation(level, each),
      ),
      ...warnings.slice(0, MAX_WARNINGS).map((warning) => annotation('warning', warning)),
    ],
  };
}

function reportOfError(error: unknown): Report {
  const message = messageOf(error);
  const code = error instanceof UsageError ? 2 : 1;
  return { code, summary: summaryOfError(message), annotations: [annotation('error', { message })] };
}

export async function checkOnGithub(options: GithubOptions): Promise<number> {
  const summaryFile = process.env.GITHUB_STEP_SUMMARY;
  // A test runner that finds this variable would add a summary of its own for the base and for every trial.
  delete process.env.GITHUB_STEP_SUMMARY;
  const { code, summary, annotations } = await withoutWorkflowCommands(() =>
    checkPullRequest(options).catch(reportOfError),
  );
  process.stdout.write(`${annotations.join('\n')}\n`);
  if (summaryFile) appendFileSync(summaryFile, `${summary}\n`);
  return code;
}
