import {
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { isInside } from '../../base/text/paths.ts';
import { fileDependenciesOf, nodePackagesOf } from '../ecosystems/node/packages.ts';
import type { Tree } from '../source/tree.ts';
import { tryGit } from '../workspace/git.ts';

const INSTALLED_PACKAGE = /(?:^|\/)node_modules\/((?:@[^/]+\/)?[^/]+)$/;

interface Context {
  /** The user's checkout. */
  root: string;
  signal: AbortSignal;
  activity(text: string): void;
}

/** Copies ignored files from the user's checkout, so that nothing in the copy leads back to the user's sources. */
class Copier {
  readonly #root: string;
  readonly #signal: AbortSignal;
  readonly #checkout: string;
  readonly #paths: string[];
  readonly #fileDependencies: Map<string, string>;

  constructor({ root, signal }: Context, checkout: string, paths: string[], fileDependencies: Map<string, string>) {
    this.#root = root;
    this.#signal = signal;
    this.#checkout = checkout;
    this.#paths = paths;
    this.#fileDependencies = fileDependencies;
  }

  async copy(path: string): Promise<void> {
    this.#signal.throwIfAborted();
    const [source, target] = [join(this.#root, path), join(this.#checkout, path)];
    const stat = statSync(source, { throwIfNoEntry: false });
    const present = lstatSync(target, { throwIfNoEntry: false });
    // A tracked file is never replaced by the user's own version of it.
    if (!stat || (present && !(present.isDirectory() && stat.isDirectory()))) return;
    const linked = present ? undefined : await this.#linkTarget(path);
    if (linked !== undefined) symlinkSync(relative(dirname(target), join(this.#checkout, linked)) || '.', target);
    else if (stat.isDirectory()) {
      mkdirSync(target, { recursive: true });
      for (const name of readdirSync(source)) await this.copy(`${path}/${name}`);
      if (!present && existsSync(join(target, 'pyvenv.cfg'))) this.#relocateVenv(path);
    } else if (stat.isFile()) await copyFile(source, target, constants.COPYFILE_FICLONE);
  }

  /** The path in the checkout that the copy of `path` should be a link to, if any. Other links are followed. */
  async #linkTarget(path: string): Promise<string | undefined> {
    const installedFrom = this.#fileDependencies.get(INSTALLED_PACKAGE.exec(path)?.[1] ?? '');
    if (installedFrom && existsSync(join(this.#checkout, installedFrom, 'package.json'))) return installedFrom;
    if (!lstatSync(join(this.#root, path)).isSymbolicLink()) return undefined;
    const real = realpathSync(join(this.#root, path));
    if (!isInside(this.#root, real)) return undefined;
    const target = relative(this.#root, real).replaceAll(sep, '/');
    if (existsSync(join(this.#checkout, target)) || this.#paths.some((each) => isInside(each, target))) return target;
    // Where the candidate deleted a workspace package, its link must lead nowhere.
    const tracked = await tryGit(this.#root, ['ls-files', '--error-unmatch', '--', `:(literal)${target}`]);
    return tracked.code === 0 ? target : undefined;
  }

  /** A virtualenv's scripts name its folder, so the copy's `pip` would install into the original. */
  #relocateVenv(path: string): void {
    const bin = join(this.#checkout, path, 'bin');
    for (const entry of existsSync(bin) ? readdirSync(bin, { withFileTypes: true }) : []) {
      const bytes = entry.isFile() ? readFileSync(join(bin, entry.name)) : undefined;
      if (!bytes || bytes.includes(0)) continue;
      const text = bytes.toString().replaceAll(join(this.#root, path), () => join(this.#checkout, path));
      writeFileSync(join(bin, entry.name), text);
    }
  }
}

/** Copies those of `paths` that exist from the user's checkout. */
export async function copyInto(checkout: string, context: Context, paths: string[], tree: Tree): Promise<void> {
  const { root } = context;
  const existing = paths.map((path) => path.replace(/\/$/, '')).filter((path) => existsSync(join(root, path)));
  if (existing.length === 0) return;
  const copier = new Copier(context, checkout, existing, fileDependenciesOf(await nodePackagesOf(tree)));
  for (const path of existing) {
    context.activity(`copying ${path}`);
    mkdirSync(dirname(join(checkout, path)), { recursive: true });
    await copier.copy(path);
  }
}
