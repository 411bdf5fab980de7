import { testsIn } from '../services/proof/experiment.ts';
// Tests that failed on the work: how they join the change, and what guards them from then on.

import { posix } from 'node:path';
import * as z from 'zod';
import { clip } from '../base/text/clip.ts';
import { digest } from '../base/text/digest.ts';
import type { Facts } from '../core/facts.ts';
import type { TestChange } from '../core/schemas/evidence.ts';
import type { HeldTest, Work } from '../core/schemas/facts.ts';
import type { GivenTest } from '../core/schemas/finding.ts';
import { underFreeName } from '../services/proof/given/paths.ts';
import { editOf, type TestedTree } from '../services/proof/given/tests.ts';
import { overlay } from '../services/source/overlay.ts';
import { openTree, type Tree } from '../services/source/tree.ts';
import { commitDraft, keepWork, treeOf } from '../services/workspace/repository.ts';
import { nonEmpty } from './reply.ts';
import type { Step } from './step.ts';

const MAX_TEST_CHARACTERS = 100_000;
const SHOWN_CHARACTERS = 6000;

/** A test as an agent writes it in its reply. */
export const testInReply = z.object({
  path: nonEmpty.transform((path) => posix.normalize(path)),
  content: z.string().min(1).max(MAX_TEST_CHARACTERS),
});

export function idOf({ path, content }: GivenTest): string {
  return digest([path, content]);
}

export function hold(test: GivenTest, by: string, tests: string[]): HeldTest {
  return { id: idOf(test), file: test.path, content: test.content, by, tests };
}

/** Line ends do not count, since git may convert them. */
async function hasIntact(tree: Tree, { file, content }: HeldTest): Promise<boolean> {
  const essence = (text: string): string => text.replaceAll('\r\n', '\n').trim();
  return tree.files.has(file) && essence(await tree.read(file)) === essence(content);
}

/** The work with the held tests that it does not have yet, and with those whose change was just refused. */
export async function joinHeldTests(step: Step, { work, rejections }: Facts): Promise<Work> {
  const { repository, spec, secrets } = step.context;
  const last = rejections.at(-1);
  const refused = last?.kind === 'tampering' ? last.findings.map(({ file }) => file) : [];
  const isDue = ({ joined, file }: HeldTest): boolean => !joined || refused.includes(file);
  if (!work.heldTests?.some(isDue)) return work;

  const before = await openTree(repository.root, work.commit);
  const heldTests: HeldTest[] = [];
  const due: GivenTest[] = [];
  for (const held of work.heldTests) {
    const given = { path: held.file, content: held.content };
    const hasPlace = held.joined || (await hasIntact(before, held));
    const placed = hasPlace ? given : underFreeName(given, [...before.files, ...heldTests.map(({ file }) => file)]);
    heldTests.push({ ...held, file: placed.path, content: placed.content, joined: true });
    if (isDue(held)) due.push(placed);
  }
  const tree = await treeOf(repository.root, (await overlay(step.checkContext, before, due.map(editOf))).commit);
  const commit = await commitDraft(repository.root, tree, work.base, secrets.hide(spec.title));
  await keepWork(repository.root, spec.id, commit);
  return { ...work, tree, commit, offer: 'draft', heldTests };
}

/** What a commit hook did to a held test, such as formatting it, is not the executor's change. */
export async function heldTestsAfterHooks(root: string, staged: Work, tree: string): Promise<Work['heldTests']> {
  if (!staged.heldTests || staged.tree === tree) return staged.heldTests;
  const [before, after] = await Promise.all([openTree(root, staged.tree), openTree(root, tree)]);
  return Promise.all(
    staged.heldTests.map(async (held) =>
      after.files.has(held.file) && (await hasIntact(before, held))
        ? { ...held, content: `${(await after.read(held.file)).trimEnd()}\n` }
        : held,
    ),
  );
}

async function fateOf(held: HeldTest, { tree, seen }: TestedTree): Promise<string | undefined> {
  if (!tree.files.has(held.file)) return 'was deleted';
  if (!(await hasIntact(tree, held))) return 'was changed';
  // Some runners name a package or a class instead of the file.
  const own = testsIn(seen).filter(({ file }) => file === held.file || !tree.files.has(file));
  const passing = new Set(own.flatMap(({ status, title }) => (status === 'passed' ? title : [])));
  const missing = held.tests.filter((title) => !passing.has(title));
  return missing.length > 0 ? `is there, but these were not seen to pass: ${missing.join('; ')}` : undefined;
}

/** The held tests that the candidate has changed, deleted or kept from running. Each needs approval by name. */
export async function findDisputes(heldTests: HeldTest[], tested: TestedTree): Promise<TestChange[]> {
  const disputes: TestChange[] = [];
  for (const held of heldTests) {
    const fate = await fateOf(held, tested);
    const original = `As the ${held.by} wrote it:\n${clip(held.content.trim(), SHOWN_CHARACTERS)}`;
    const message = `This test of the ${held.by}'s failed on an earlier version of the work, and ${fate}. ${original}`;
    if (fate) disputes.push({ file: held.file, message });
  }
  return disputes;
}
