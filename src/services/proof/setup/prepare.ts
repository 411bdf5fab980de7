import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeExit, type Finished } from '../../../base/process/run.ts';
import { clip } from '../../../base/text/clip.ts';
import { digest } from '../../../base/text/digest.ts';
import { SetupError } from '../../../core/errors.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { fields } from '../../workspace/git.ts';
import { detectSetup } from '../detect.ts';
import type { ProofSettings } from '../settings.ts';
import { FOLDER, type Manifest, restoreToManifest, takeManifest } from './products.ts';

export interface Preparation {
  /** The user's checkout. */
  root: string;
  settings: Pick<ProofSettings, 'setup' | 'setupInputs' | 'copy'>;
  runSetup(command: string, cwd: string): Promise<Finished>;
}

/** What the last `setup` in a checkout read and made. */
interface Stamp {
  inputs: string;
  products: string[];
  manifest: Manifest;
}

const DEPENDENCY_FILES = (
  'package.json package-lock.json npm-shrinkwrap.json pnpm-*.yaml yarn.lock bun.lock* .npmrc .yarnrc* patches/** ' +
  'pyproject.toml setup.py setup.cfg requirements*.txt uv.lock poetry.lock Pipfile* Gemfile* composer.* ' +
  'go.mod go.sum Cargo.toml Cargo.lock pom.xml *.gradle* Makefile'
).split(' ');
const DEPENDENCY_FOLDER = /(^|\/)(node_modules|vendor|\.?venv|\.yarn|\.husky|[\w.-]+\.egg-info)(\/|$)/;
/** `pip install .` copies the project's own code among its dependencies. */
const INSTALLS_OWN_CODE = /\binstall (?!.*(-e|--editable) )(.* )?["']?\.\/?(\[|["'\s]|$)/;

/** A setup that only installs dependencies reads only their lists and the files it names; any other may read all. */
async function inputsOf(checkout: Checkout, setup: string, products: string[], how: Preparation): Promise<string> {
  const { setupInputs, copy } = how.settings;
  const onlyInstalls = products.every((path) => DEPENDENCY_FOLDER.test(path)) && !INSTALLS_OWN_CODE.test(setup);
  const named = (setup.match(/[\w.@-][\w./@-]*/g) ?? []).filter((word) => /\w/.test(word) && !word.includes('..'));
  const guess = [...DEPENDENCY_FILES.map((name) => `**/${name}`), ...named];
  const globs = setupInputs ?? (onlyInstalls ? guess : ['**']);
  const files = await checkout.git(['ls-files', '--stage', '--', ...globs.map((glob) => `:(glob)${glob}`)]);
  return digest([setup, files, takeManifest(how.root, copy)]);
}

async function reusableProducts(checkout: Checkout, setup: string, how: Preparation): Promise<string[] | undefined> {
  const file = join(checkout.notes, 'setup.json');
  if (!existsSync(file)) return undefined;
  const { inputs, products, manifest }: Stamp = JSON.parse(readFileSync(file, 'utf8'));
  const isCurrent = inputs === (await inputsOf(checkout, setup, products, how));
  return isCurrent && restoreToManifest(checkout.directory, products, manifest) ? products : undefined;
}

async function runSetup(checkout: Checkout, commit: string, setup: string, how: Preparation): Promise<string[]> {
  const file = join(checkout.notes, 'setup.json');
  const untracked = async (): Promise<string[]> => fields(await checkout.git(['ls-files', '-z', '-o', '--directory']));
  rmSync(file, { force: true });
  const copied = await untracked();
  const end = await how.runSetup(setup, checkout.directory);
  if (end.code !== 0) throw new SetupError(`The setup "${setup}" ${describeExit(end)}: ${clip(end.tail.trim(), 3000)}`);
  // Undoes what setup did to tracked files, which would otherwise pass for an agent's work.
  await checkout.moveTo(commit);
  const products = (await untracked()).filter((path) => !copied.includes(path) || DEPENDENCY_FOLDER.test(path));
  const inputs = await inputsOf(checkout, setup, products, how);
  const stamp: Stamp = { inputs, products, manifest: takeManifest(checkout.directory, products) };
  writeFileSync(`${file}.new`, JSON.stringify(stamp), { flush: true });
  renameSync(`${file}.new`, file);
  return products;
}

/** Leaves the checkout with the files of `commit`, and nothing else but what `copy` and `setup` provide. */
export async function prepare(checkout: Checkout, commit: string, how: Preparation): Promise<void> {
  const { root, settings } = how;
  const [setup] = await Promise.all([settings.setup ?? detectSetup(root, commit), checkout.moveTo(commit)]);
  const reused = setup ? await reusableProducts(checkout, setup, how) : undefined;
  checkout.spared = reused ?? [];
  await checkout.clean({ ignoredToo: true });

  const copies = settings.copy.map((path) => path.replace(/^\.\//, ''));
  for (const path of copies.filter((copy) => existsSync(join(root, copy)))) {
    // A tracked file is never replaced by the user's own version of it.
    cpSync(join(root, path), join(checkout.directory, path), { recursive: true, dereference: true, force: false });
  }
  const products = reused ?? (setup ? await runSetup(checkout, commit, setup, how) : []);
  checkout.spared = [...products, ...copies];
  // What an agent adds to any other folder that setup made is work.
  const others = products.filter((path) => !DEPENDENCY_FOLDER.test(path));
  const files = Object.entries(takeManifest(checkout.directory, others)).flatMap(([path, state]) =>
    state === FOLDER ? [] : path,
  );
  checkout.provided = [...products.filter((path) => !others.includes(path)), ...files, ...copies];
}
