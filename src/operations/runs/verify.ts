import { isDeepStrictEqual } from 'node:util';
import { listNames } from '../../base/text/names.ts';
import type { Setback } from '../../core/engine.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { failed, type Passed, passed, rejected } from '../../core/outcome.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import { layerAt } from '../../services/config/at-commit.ts';
import { detectCommands } from '../../services/config/detected.ts';
import { loadSettings, loadSharedLayers, mergeLayers } from '../../services/config/load.ts';
import { approvalsIn } from '../../services/receipts/receipt.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { fetchReceipt } from '../../services/receipts/storage.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { recheckAlone } from '../../steps/recheck.ts';
import type { RefusedChange } from '../refusal.ts';
import { refusalOf } from '../refusal.ts';
import { probeAgain } from './verify-probes.ts';

export type Verification = ({ verified: true } & Evidence) | ({ verified: false } & RefusedChange);

/** A receipt names its own checks, and proves nothing where those are not the ones that the project asks for. */
async function differencesFromBase(root: string, { base, settings }: Receipt): Promise<string[]> {
  const own = mergeLayers([...(await layerAt(root, base)), ...(await loadSharedLayers())]);
  // Where the base names no command, the receipt may name those that are detected on it.
  const detected = await detectCommands(root, base);
  const shown = (value: unknown): string => JSON.stringify(value) ?? 'left to detection';
  return (['checks', 'setup', 'knownFailures', 'testFiles'] as const).flatMap((key) => {
    const allowed = [own[key], { ...detected, ...own }[key]];
    if (allowed.some((value) => isDeepStrictEqual(value, settings[key]))) return [];
    return `The receipt's "${key}" (${shown(settings[key])}) differs from what its base configures (${shown(own[key])}).`;
  });
}

/** A receipt without `oldFailures` is from a Hive that detected other commands. */
function claimedButNotRun(receipt: Receipt, { checks }: Evidence): string[] {
  if (!receipt.oldFailures && !receipt.settings.checks) return [];
  return receipt.checks.map(({ command }) => command).filter((each) => !checks.some(({ command }) => command === each));
}

async function proveAgain(project: Project, name: string, controls: Controls): Promise<Passed<Evidence> | Setback> {
  const { root } = project;
  const commit = await resolveCommit(root, name);
  if (!commit)
    throw new UsageError(`"${name}" is not a commit.`, {
      inTerminal: 'Name a branch, a tag or a commit of this clone.',
    });
  const receipt = await fetchReceipt(root, commit);
  if (!receipt) {
    return rejected('unproven', 'No receipt is bound to its tree: Hive did not verify it, or it has changed since.');
  }
  if (!(await resolveCommit(root, receipt.base))) {
    return failed('environment', `The receipt's base ${receipt.base} is not in this clone. Fetch the whole history.`);
  }
  const differences = await differencesFromBase(root, receipt).catch((error: unknown) => [
    `The base's settings could not be compared with the receipt's. ${messageOf(error)}`,
  ]);
  if (differences.length > 0) {
    const findings = differences.map((message) => ({ message }));
    return rejected(
      'unproven',
      "The receipt's settings are not those of its base, so its commands were not run.",
      findings,
    );
  }
  const { setup, checks, knownFailures, testFiles } = receipt.settings;
  // Phases that were added since cannot have asked for approval, so the workflows are the base's.
  const { workflows } = mergeLayers(await layerAt(root, receipt.base).catch(() => []));
  const config = { ...(await loadSettings(root)), workflows, setup, checks, knownFailures, testFiles };
  const context = { ...openStepContext(project, 'verify', config, controls.onEvent), cache: new Map() };
  // A receipt without `approvedTests` is from a Hive that asked no approval for hive.yaml, phases' scripts or helpers.
  const onlyTestFilesNeedApproval = receipt.approvedTests === undefined;
  const what = {
    base: receipt.base,
    candidate: commit,
    approvals: approvalsIn(receipt),
    policy: { onlyTestFilesNeedApproval },
  };
  const { signal = new AbortController().signal } = controls;
  const proof = await recheckAlone(context, signal, what);
  const outcome = proof.outcome === 'passed' ? await probeAgain(context, signal, receipt, commit, proof.value) : proof;
  if (outcome.outcome !== 'passed') return outcome;
  const claimed = claimedButNotRun(receipt, outcome.value);
  if (claimed.length > 0)
    return rejected('unproven', `The receipt names checks that its base does not have: ${listNames(claimed)}`);
  const unreviewed = receipt.reviews.length === 0 ? ['The receipt names no review of this tree.'] : [];
  return passed({ ...outcome.value, notChecked: [...outcome.value.notChecked, ...unreviewed] });
}

/** Checks that a commit's tree has a receipt, then runs the receipt's checks again, trusting no earlier result. */
export async function verifyCommit(project: Project, name: string, controls: Controls): Promise<Verification> {
  const outcome = await proveAgain(project, name, controls);
  if (outcome.outcome === 'passed') return { verified: true, ...outcome.value };
  return { verified: false, failure: refusalOf(outcome).failure };
}
