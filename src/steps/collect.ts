import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clip } from '../base/text/clip.ts';
import type { Setback } from '../core/engine.ts';
import { failed, type Rejected, rejected } from '../core/outcome.ts';
import type { Work } from '../core/schemas/facts.ts';
import type { Finding } from '../core/schemas/finding.ts';
import type { Checkout } from '../services/workspace/checkout.ts';
import { fields, git, tryGit } from '../services/workspace/git.ts';
import { commitDraft, keepWork } from '../services/workspace/repository.ts';
import { MAX_CHANGE_MEGABYTES } from '../services/workspace/status.ts';
import type { SubmoduleEdit } from '../services/workspace/submodule-edits.ts';
import type { RunContext } from './context.ts';

const FIXED_TEXT = ['-F', '-f', '-'];
const PLACEHOLDER = '[secret]';
const MAX_FINDINGS = 30;
/** More than this is a folder of build products, of which a commit should not hold an arbitrary part. */
const MAX_LEFT_OUT = 10;

async function filesHolding(
  root: string,
  tree: string,
  pattern: string[],
  paths: string[],
  input?: string,
): Promise<string[]> {
  const { stdout } = await tryGit(root, ['--literal-pathspecs', 'grep', '-lz', ...pattern, tree, '--', ...paths], {
    input,
  });
  return fields(stdout).map((match) => match.slice(tree.length + 1));
}

/** The secrets whose values a tree adds. One that the base already holds is no secret. */
async function leakedBy({ repository: { root }, secrets }: RunContext, base: string, tree: string): Promise<string[]> {
  if (secrets.unmistakable.length === 0) return [];
  const patch = await git(root, ['diff-tree', '-p', '--text', '-U0', base, tree]);
  const leaked: string[] = [];
  for (const value of secrets.unmistakable.filter((secret) => patch.includes(secret)))
    if ((await filesHolding(root, base, FIXED_TEXT, [], value)).length === 0) leaked.push(value);
  return leaked;
}

/** Replaces the values in the checkout's files, and says where each stood. */
async function removeSecrets(
  context: RunContext,
  checkout: Checkout,
  tree: string,
  values: string[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const value of values) {
    const message = `Held the value of ${context.secrets.variableOf(value)}, which Hive replaced with ${PLACEHOLDER}.`;
    const bytes = Buffer.from(value).toString('latin1');
    for (const file of await filesHolding(context.repository.root, tree, FIXED_TEXT, [], value)) {
      const path = join(checkout.directory, file);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile()) continue;
      const text = readFileSync(path, 'latin1');
      for (const [index, line] of text.split('\n').entries())
        if (line.includes(bytes)) findings.push({ file, line: index + 1, message });
      // A new file, since this one may be read-only, or a hard link to the user's own.
      rmSync(path);
      writeFileSync(path, text.replaceAll(bytes, PLACEHOLDER), { encoding: 'latin1', mode: stats.mode });
    }
  }
  return findings.slice(0, MAX_FINDINGS);
}

function refuseSubmoduleEdits(edits: SubmoduleEdit[]): Rejected {
  const findings = edits.flatMap(({ submodule, files }) =>
    files.length === 0
      ? { file: submodule, message: 'A commit was made in this submodule. Nobody else could fetch it.' }
      : files.map((file) => ({ file, message: `This file belongs to the submodule ${submodule}.` })),
  );
  const names = edits.map(({ submodule }) => submodule).join(', ');
  const message =
    `Changes inside a submodule (${names}) cannot be part of this repository's commit, and were undone. ` +
    'The rest of the work is kept. Do the task outside the submodule, or say that you are blocked.';
  return rejected('check_failed', message, findings.slice(0, MAX_FINDINGS));
}

/** Sends the work back, and keeps `tree` for the next attempt to start from. */
async function keeping(context: RunContext, before: Work, tree: string, refusal: Rejected): Promise<Setback> {
  if (tree === before.tree) return refusal;
  const { repository, spec, secrets } = context;
  const commit = await commitDraft(repository.root, tree, before.base, secrets.hide(spec.title));
  await keepWork(repository.root, spec.id, commit);
  return { ...refusal, work: { ...before, tree, commit, offer: 'draft' } };
}

/** Names the files that the checkout's last snapshot left out. */
export function describeLeftOut({ leftOut }: Checkout): string[] {
  if (leftOut.length === 0) return [];
  const more = leftOut.length > MAX_LEFT_OUT ? ` and ${leftOut.length - MAX_LEFT_OUT} more` : '';
  const names = leftOut.slice(0, MAX_LEFT_OUT).join(', ');
  return [`Left out of the change, which may hold ${MAX_CHANGE_MEGABYTES} MB at most: ${names}${more}.`];
}

function refuseBulk(checkout: Checkout): Rejected | undefined {
  if (checkout.leftOut.length <= MAX_LEFT_OUT) return undefined;
  const advice = 'The rest is kept. Delete what was generated, and add it to .gitignore.';
  return rejected('check_failed', [...describeLeftOut(checkout), advice].join(' '));
}

async function collect(context: RunContext, checkout: Checkout, before: Work): Promise<string | Setback> {
  const { tree, submoduleEdits } = await checkout.collect();
  for (const text of describeLeftOut(checkout)) context.emit({ type: 'notice', text });
  const incomplete = submoduleEdits.length > 0 ? refuseSubmoduleEdits(submoduleEdits) : refuseBulk(checkout);
  const leaked = await leakedBy(context, before.base, tree);
  if (leaked.length === 0) return incomplete ? keeping(context, before, tree, incomplete) : tree;

  const findings = await removeSecrets(context, checkout, tree, leaked);
  const rest = await checkout.snapshot();
  const variables = [...new Set(leaked.map((value) => context.secrets.variableOf(value)))].join(', ');
  const held = `The change held the value of ${variables}`;
  const advice = 'Read secrets from the environment.';
  // A value in the name of a file or the target of a link cannot be replaced.
  if ((await leakedBy(context, before.base, rest)).length > 0)
    return rejected('check_failed', `${held} in a name or a link, and was discarded. ${advice}`);
  const places = clip([...new Set(findings.map(({ file, line }) => `${file}:${line}`))].join(', '), 300);
  const message = `${held}, at ${places}. Hive put ${PLACEHOLDER} there and kept the rest. ${advice}`;
  const refusal = rejected('check_failed', [message, incomplete?.message].join(' ').trim(), [
    ...findings,
    ...(incomplete?.findings ?? []),
  ]);
  return keeping(context, before, rest, refusal);
}

/** The tree of an agent's files, or why they go back, with as much of them as can be kept. */
export async function collectWork(context: RunContext, checkout: Checkout, before: Work): Promise<string | Setback> {
  if (!checkout.reattach()) return failed('crash', "The agent's checkout was removed while it worked.");
  return collect(context, checkout, before);
}

export async function findConflictMarkers(
  root: string,
  { conflicts }: Work,
  tree: string,
): Promise<Rejected | undefined> {
  const files = conflicts?.length ? await filesHolding(root, tree, ['-E', '^(<{7}|>{7}) '], conflicts) : [];
  const findings = files.map((file) => ({ file, message: 'Still holds conflict markers.' }));
  return files.length > 0 ? rejected('conflict', 'The merge conflict is not resolved.', findings) : undefined;
}
