import { existsSync, lutimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Finished, Job } from '../../base/process/run.ts';
import { describeExit } from '../../base/process/run.ts';
import { clip } from '../../base/text/clip.ts';
import { digest } from '../../base/text/digest.ts';
import { SetupError } from '../../core/errors.ts';
import { followCommands } from '../ecosystems/commands.ts';
import { detectSetup } from '../ecosystems/detect.ts';
import { foldersOf } from '../ecosystems/folders.ts';
import { type Python, redirectPython } from '../ecosystems/python/environment.ts';
import { compilerCaches, isManifest, neededCopies } from '../ecosystems/table.ts';
import { openTree, type Tree } from '../source/tree.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { listIfPresent, remove } from '../workspace/files.ts';
import { fields } from '../workspace/git.ts';
import { CHECKOUT_NAME } from '../workspace/records.ts';
import { keepBuilt, restoreProducts } from './built.ts';
import { copyInto } from './copy.ts';
import { DEPENDENCY_FOLDER, guessInputs, mayBeMovable } from './inputs.ts';
import { refuseSharedInstalls, setupVariables } from './installers.ts';
import { moveInstall } from './move.ts';
import { linkNeighbours } from './neighbours.ts';
import { choosePorts } from './ports.ts';
import { FOLDER, restoreStates, statesOf } from './products.ts';
import type { ProofSettings } from './settings.ts';
import { readStamp, removeStamp, type Stamp, writeStamp } from './stamp.ts';

export interface Preparation {
  /** The user's checkout. */
  root: string;
  settings: ProofSettings;
  run(job: Omit<Job, 'signal'>): Promise<Finished>;
  signal: AbortSignal;
  activity(text: string): void;
  /** Does `work` while no other process of the project does work of that name. */
  exclusively<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
  /** The same for all checkouts that one step prepares. */
  findPython(): Promise<Python | undefined>;
}

/** One checkout that is being prepared. */
interface Target extends Preparation {
  checkout: Checkout;
  tree: Tree;
  python: Python | undefined;
}

async function digestInputs(target: Target, setup: string, globs: string[]): Promise<string> {
  const { checkout, root, settings, python } = target;
  const files = await checkout.git(['ls-files', '--stage', '--', ...globs.map((glob) => `:(glob)${glob}`)]);
  return digest([setup, settings.setupInputs, files, statesOf(root, settings.copy), python?.description]);
}

async function hasSameInputs(target: Target, setup: string, { globs, inputs }: Stamp): Promise<boolean> {
  return globs !== undefined && inputs === (await digestInputs(target, setup, globs));
}

async function reusableProducts(target: Target, setup: string): Promise<string[] | undefined> {
  const { directory } = target.checkout;
  const stamp = readStamp(directory);
  const isIntact =
    stamp &&
    (await hasSameInputs(target, setup, stamp)) &&
    restoreProducts(directory, stamp) &&
    restoreStates(foldersOf(directory).installs, ['.'], stamp.installs);
  return isIntact ? stamp.products : undefined;
}

function statesAfterSetup({ checkout }: Target, products: string[]): Pick<Stamp, 'manifest' | 'installs'> {
  const installs = statesOf(foldersOf(checkout.directory).installs, ['.']);
  return { manifest: statesOf(checkout.directory, products), installs };
}

async function stampSetup(target: Target, command: string, products: string[]): Promise<void> {
  const { checkout, settings, tree } = target;
  const { manifest, installs } = statesAfterSetup(target, products);
  const files = [
    ...Object.keys(manifest).map((path) => join(checkout.directory, path)),
    ...Object.keys(installs).map((path) => join(foldersOf(checkout.directory).installs, path)),
  ];
  const globs = settings.setupInputs ?? (await guessInputs(tree, { command, products, files }));
  const inputs = await digestInputs(target, command, globs);
  const isMovable = products.every((path) => DEPENDENCY_FOLDER.test(path)) && (await mayBeMovable(tree, command));
  if (checkout.isForChecks) keepBuilt(checkout.directory, products);
  writeStamp(checkout.directory, { globs, inputs, products, manifest, installs, isMovable });
}

function adviceOn({ settings }: Target, command: string, output: string): string {
  // mise trusts a file by its path, so the user's trust does not reach a checkout.
  if (/are not trusted[\s\S]*mise trust/.test(output))
    return `\nWrite in hive.yaml: setup: ${JSON.stringify(`mise trust && ${command}`)}`;
  return settings.setup ? '' : '\nHive detected this command. To use another, name it as "setup" in hive.yaml.';
}

/** uv builds a folder again only if its manifest looks new, although what the last build left among the sources is gone. */
async function touchManifests({ checkout, tree }: Target): Promise<void> {
  const paths = [...tree.files].filter(isManifest).map((path) => join(checkout.directory, path));
  for (const path of paths.filter(existsSync)) lutimesSync(path, new Date(), new Date());
  await checkout.git(['update-index', '-q', '--refresh']);
}

async function runSetup(target: Target, command: string): Promise<string[]> {
  const { checkout, root, tree } = target;
  const untracked = async (): Promise<string[]> => fields(await checkout.git(['ls-files', '-z', '-o', '--directory']));
  refuseSharedInstalls((await followCommands(tree, [command], [])).commands);
  const copied = await untracked();
  if (target.python) await touchManifests(target);
  target.activity(`setup: ${command}`);
  const end = await target.run({ command, cwd: checkout.directory, env: setupVariables(root, checkout.directory) });
  if (end.code !== 0) {
    const output = clip(end.tail.trim(), 3000);
    throw new SetupError(
      `The setup "${command}" ${describeExit(end)}: ${output}${adviceOn(target, command, end.tail)}`,
    );
  }
  // Undo what setup did to tracked files, which would otherwise pass for an agent's work.
  await checkout.moveTo(tree.commit);
  const products = (await untracked()).filter((path) => !copied.includes(path) || DEPENDENCY_FOLDER.test(path));
  await stampSetup(target, command, products);
  return products;
}

/** Leaves nothing but the user's own Python packages. */
async function resetInstalls({ checkout, python }: Target): Promise<void> {
  remove(foldersOf(checkout.directory).installs);
  await python?.createVenv(checkout.directory);
}

/** Returns what `setup` made in the checkout. */
async function install(target: Target, setup: string): Promise<string[]> {
  await resetInstalls(target);
  return runSetup(target, setup);
}

/** Without a setup there is only the virtualenv, which is kept while it and the user's Python stay as they are. */
async function provideVenv(target: Target): Promise<void> {
  const { checkout, python } = target;
  const inputs = digest([python?.description, process.env.PATH]);
  const stamp = readStamp(checkout.directory);
  if (stamp?.inputs === inputs && restoreStates(foldersOf(checkout.directory).installs, ['.'], stamp.installs)) return;
  removeStamp(checkout.directory);
  await resetInstalls(target);
  if (python) writeStamp(checkout.directory, { inputs, products: [], ...statesAfterSetup(target, []) });
}

/** The other checkouts in which this setup has run on the same inputs. */
async function donorsOf(target: Target, setup: string): Promise<[directory: string, stamp: Stamp][]> {
  const pool = dirname(target.checkout.directory);
  const donors: [string, Stamp][] = [];
  for (const name of listIfPresent(pool).filter((each) => CHECKOUT_NAME.test(each))) {
    const stamp = readStamp(join(pool, name));
    if (stamp && (await hasSameInputs(target, setup, stamp))) donors.push([join(pool, name), stamp]);
  }
  return donors;
}

/** The first checkout that needs a setup runs it. The others wait for that, and take a copy. */
async function installOnce(target: Target, setup: string, copyAgain: () => Promise<void>): Promise<string[]> {
  const { directory } = target.checkout;
  const first = await target.exclusively(`setup/${digest(setup)}`, async () => {
    const donors = await donorsOf(target, setup);
    return { donors, products: donors.length === 0 ? await install(target, setup) : undefined };
  });
  if (first.products) return first.products;
  const movable = first.donors.filter(([, { isMovable }]) => isMovable);
  for (const [donor, stamp] of movable) {
    target.activity('copying what setup installed');
    if (!(await moveInstall(donor, directory, stamp))) continue;
    writeStamp(directory, { ...stamp, ...statesAfterSetup(target, stamp.products) });
    return stamp.products;
  }
  if (movable.length > 0) await copyAgain();
  return install(target, setup);
}

/** `copyAgain` brings back the files of `copy`, which a move that was given up may have taken with it. */
async function provide(target: Target, setup: string, copyAgain: () => Promise<void>): Promise<string[]> {
  const { checkout, root, tree } = target;
  removeStamp(checkout.directory);
  await linkNeighbours(checkout.directory, root, tree);
  return (await mayBeMovable(tree, setup)) ? installOnce(target, setup, copyAgain) : install(target, setup);
}

/** Leaves the checkout with the files of `commit`, and nothing else but what `copy` and `setup` provide, and compilers' caches. */
export async function prepare(checkout: Checkout, commit: string, how: Preparation): Promise<void> {
  const { root, settings } = how;
  const [tree] = await Promise.all([openTree(root, commit), checkout.moveTo(commit)]);
  await choosePorts(checkout.directory);
  const setup = settings.setup ?? (await detectSetup(root, commit, settings.checks !== undefined));
  const needsPython = await redirectPython(root, checkout.directory, tree, setup);
  const target = { ...how, checkout, tree, python: needsPython ? await how.findPython() : undefined };
  const reused = setup ? await reusableProducts(target, setup) : undefined;
  // A setup must start without them, or what it builds in their folders would not be seen as its own.
  const caches = checkout.isForChecks && (reused || !setup) ? await compilerCaches(checkout.directory, tree) : [];
  checkout.spared = [...(reused ?? []), ...caches];
  await checkout.clean({ ignoredToo: true });

  const copies = [
    ...settings.copy.map((path) => path.replace(/^\.\//, '')),
    ...(await neededCopies(tree, root, checkout.isForChecks)),
  ];
  const copy = (): Promise<void> => copyInto(checkout.directory, how, copies, tree);
  await copy();
  if (!setup) await provideVenv(target);
  const products = reused ?? (setup ? await provide(target, setup, copy) : []);
  checkout.spared = [...products, ...copies, ...caches];
  // What an agent adds to any other folder that setup made is work.
  const others = products.filter((path) => !DEPENDENCY_FOLDER.test(path));
  const files = Object.entries(statesOf(checkout.directory, others)).flatMap(([path, state]) =>
    state === FOLDER ? [] : path,
  );
  checkout.provided = [...products.filter((path) => !others.includes(path)), ...files, ...copies, ...caches];
}
