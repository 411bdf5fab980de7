import { chmodSync, copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { injectedPath } from '../../base/process/injected.ts';
import { locate } from '../../base/process/locate.ts';
import { SetupError } from '../../core/errors.ts';
import { foldersOf } from '../ecosystems/folders.ts';
import { checkoutVariables, joinSearchPath } from './variables.ts';

const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];

/** Installs that no variable can send elsewhere, each with what to write instead. */
const UNREDIRECTABLE: [RegExp, string][] = [
  [
    /^(conda|mamba|micromamba) (env )?(install|update|upgrade|remove|uninstall)\b(?!.* (-p|--prefix)[ =][^/~$])/,
    'Run it once yourself, or give it a folder in the checkout with --prefix.',
  ],
  [/^uv pip (install|sync|uninstall)\b.* --system( |$)/, 'Leave out --system: the checkout has a virtualenv.'],
  [
    /^([/~]|\$HOME\/)\S*\/(pip[\d.]*|python[\d.]* -m pip) (install|uninstall)\b/,
    'Call it by its name, without a path.',
  ],
];

/** Throws `SetupError` for a command of the setup that would change the user's own environment. */
export function refuseSharedInstalls(commands: string[][]): void {
  for (const [program = '', ...args] of commands) {
    const spellings = [program, basename(program)].map((name) => [name, ...args].join(' '));
    const advice = UNREDIRECTABLE.find(([pattern]) => spellings.some((text) => pattern.test(text)))?.[1];
    if (advice)
      throw new SetupError(`The setup was not run: "${spellings[0]}" would change your own environment. ${advice}`);
  }
}

/** The variables for `setup`, with which global installs go to a folder of this checkout. */
export function setupVariables(root: string, checkout: string): Record<string, string> {
  const { installs, shims } = foldersOf(checkout);
  const bin = join(installs, 'bin');
  rmSync(shims, { recursive: true, force: true });
  for (const folder of [bin, shims]) mkdirSync(folder, { recursive: true });
  for (const name of PACKAGE_MANAGERS.filter((each) => locate(each, root))) {
    copyFileSync(injectedPath('services/ecosystems/node/injected/package-manager.sh'), join(shims, name));
    chmodSync(join(shims, name), 0o755);
  }
  return {
    PATH: joinSearchPath(shims, checkoutVariables(root, checkout).PATH),
    HIVE_INSTALLS: installs,
    GOBIN: bin,
    CARGO_INSTALL_ROOT: installs,
    PIPX_HOME: join(installs, 'pipx'),
    PIPX_BIN_DIR: bin,
    UV_TOOL_DIR: join(installs, 'uv-tools'),
    UV_TOOL_BIN_DIR: bin,
    // As pip does. Bytecode that a check writes is removed with its other leftovers, so each run would compile again.
    UV_COMPILE_BYTECODE: process.env.UV_COMPILE_BYTECODE ?? '1',
  };
}
