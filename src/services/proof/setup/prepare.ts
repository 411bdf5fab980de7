import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeExit } from '../../../base/process/run.ts';
import { clip } from '../../../base/text/clip.ts';
import { digest } from '../../../base/text/digest.ts';
import { SetupError } from '../../../core/errors.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { remove } from '../../workspace/files.ts';
import { fields } from '../../workspace/git.ts';
import { followCommands } from '../changes/named.ts';
import type { CheckContext } from '../context.ts';
import { detectSetup } from '../detect.ts';
import { foldersOf } from '../environment/folders.ts';
import { refuseSharedInstalls, setupVariables } from '../environment/installers.ts';
import { choosePorts } from '../environment/ports.ts';
import { type Python, preparePython, versionFilesOf } from '../environment/python.ts';
import { openTree, type Tree } from '../tree.ts';
import { copyInto } from './copy.ts';
import { DEPENDENCY_FOLDER, guessInputs } from './inputs.ts';
import { linkNeighbours } from './neighbours.ts';
import { FOLDER, type Manifest, restoreToManifest, takeManifest } from './products.ts';

export type Preparation = Pick<CheckContext, 'root' | 'settings' | 'run' | 'activity'>;

/** One checkout that is being prepared. */
interface Target extends Preparation {
  checkout: Checkout;
  tree: Tree;
  python: Python | undefined;
}

/** What the last `setup` in a checkout read and made. */
interface Stamp {
  /** Of the files that it may have read. Absent in a stamp of an older Hive. */
  globs?: string[];
  inputs: string;
  products: string[];
  manifest: Manifest;
  /** Of what it installed outside the checkout. */
  installs: Manifest;
}

function stampFileOf(checkout: Checkout): string {
  return join(checkout.notes, 'setup.json');
}

async function digestInputs(target: Target, setup: string, globs: string[]): Promise<string> {
  const { checkout, root, settings, python } = target;
  const files = await checkout.git(['ls-files', '--stage', '--', ...globs.map((glob) => `:(glob)${glob}`)]);
  return digest([setup, settings.setupInputs, files, takeManifest(root, settings.copy), python?.description]);
}

async function reusableProducts(target: Target, setup: string): Promise<string[] | undefined> {
  const { checkout } = target;
  if (!existsSync(stampFileOf(checkout))) return undefined;
  const { globs, inputs, products, manifest, installs }: Stamp = JSON.parse(
    readFileSync(stampFileOf(checkout), 'utf8'),
  );
  const isIntact =
    globs &&
    inputs === (await digestInputs(target, setup, globs)) &&
    restoreToManifest(checkout.directory, products, manifest) &&
    restoreToManifest(foldersOf(checkout.directory).installs, ['.'], installs);
  return isIntact ? products : undefined;
}

async function writeStamp(target: Target, command: string, products: string[]): Promise<void> {
  const { checkout, settings, tree } = target;
  const folder = foldersOf(checkout.directory).installs;
  const [manifest, installs] = [takeManifest(checkout.directory, products), takeManifest(folder, ['.'])];
  const files = [
    ...Object.keys(manifest).map((path) => join(checkout.directory, path)),
    ...Object.keys(installs).map((path) => join(folder, path)),
  ];
  const globs = settings.setupInputs ?? (await guessInputs(tree, { command, products, files }));
  const stamp: Stamp = { globs, inputs: await digestInputs(target, command, globs), products, manifest, installs };
  const file = stampFileOf(checkout);
  writeFileSync(`${file}.new`, JSON.stringify(stamp), { flush: true });
  renameSync(`${file}.new`, file);
}

/** mise trusts a file by its path, so the user's trust does not reach a checkout. */
function adviceOn(command: string, output: string): string {
  const isUntrusted = /are not trusted[\s\S]*mise trust/.test(output);
  return isUntrusted ? `\nWrite in hive.yaml: setup: ${JSON.stringify(`mise trust && ${command}`)}` : '';
}

async function runSetup(target: Target, command: string): Promise<string[]> {
  const { checkout, root, tree } = target;
  const untracked = async (): Promise<string[]> => fields(await checkout.git(['ls-files', '-z', '-o', '--directory']));
  refuseSharedInstalls((await followCommands(tree, [command], [])).commands);
  await linkNeighbours(checkout.directory, root, tree);
  const copied = await untracked();
  target.activity(`setup: ${command}`);
  const end = await target.run({ command, cwd: checkout.directory, env: setupVariables(root, checkout.directory) });
  if (end.code !== 0) {
    const output = clip(end.tail.trim(), 3000);
    throw new SetupError(`The setup "${command}" ${describeExit(end)}: ${output}${adviceOn(command, end.tail)}`);
  }
  // Undo what setup did to tracked files, which would otherwise pass for an agent's work.
  await checkout.moveTo(tree.commit);
  const products = (await untracked()).filter((path) => !copied.includes(path) || DEPENDENCY_FOLDER.test(path));
  await writeStamp(target, command, products);
  return products;
}

/** Starts from nothing but the user's own Python packages. Returns what `setup` made in the checkout. */
async function install(target: Target, setup: string | undefined): Promise<string[]> {
  rmSync(stampFileOf(target.checkout), { force: true });
  remove(foldersOf(target.checkout.directory).installs);
  await target.python?.createVenv();
  return setup ? runSetup(target, setup) : [];
}

/** Leaves the checkout with the files of `commit`, and nothing else but what `copy` and `setup` provide. */
export async function prepare(checkout: Checkout, commit: string, how: Preparation): Promise<void> {
  const { root, settings } = how;
  const [tree] = await Promise.all([openTree(root, commit), checkout.moveTo(commit)]);
  await choosePorts(checkout.directory);
  const setup = settings.setup ?? (await detectSetup(root, commit, settings.checks !== undefined));
  const target = { ...how, checkout, tree, python: await preparePython(how, checkout.directory, tree, setup) };
  const reused = setup ? await reusableProducts(target, setup) : undefined;
  checkout.spared = reused ?? [];
  await checkout.clean({ ignoredToo: true });

  const copies = [...settings.copy.map((path) => path.replace(/^\.\//, '')), ...(await versionFilesOf(tree))];
  await copyInto(checkout.directory, root, copies, tree);
  const products = reused ?? (await install(target, setup));
  checkout.spared = [...products, ...copies];
  // What an agent adds to any other folder that setup made is work.
  const others = products.filter((path) => !DEPENDENCY_FOLDER.test(path));
  const files = Object.entries(takeManifest(checkout.directory, others)).flatMap(([path, state]) =>
    state === FOLDER ? [] : path,
  );
  checkout.provided = [...products.filter((path) => !others.includes(path)), ...files, ...copies];
}
