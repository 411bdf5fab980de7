import { type Folder, filesMatching } from '../../source/folder.ts';
import { ifInstalled } from '../../source/shell.ts';
import { graftToml } from '../../source/tables.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { graftRust } from './inline-tests.ts';
import { language } from './language.ts';
import { ignoredCargoLocks } from './lockfile.ts';
import { cargo, nextest } from './runner.ts';
import { cargoCaches, cargoVariables } from './target-folder.ts';

const FOR_TESTS =
  /^(test|profile|lints|package\.autotests|lib\.(test|doctest|harness)|workspace\.(lints|default-members))$/;

function checkOf(folder: Folder): string | undefined {
  const plain = 'cargo test --workspace';
  if (!folder.files.has('Cargo.toml')) return undefined;
  if (!folder.files.has('.config/nextest.toml')) return plain;
  // nextest runs no doctests, and Cargo refuses `--doc` without a library.
  const doctests = filesMatching(folder, /(^|\/)src\/lib\.rs$/).length > 0 ? ` && ${plain} --doc` : '';
  return ifInstalled('cargo-nextest', `cargo nextest run --workspace${doctests}`, plain);
}

export const rust: Ecosystem = {
  name: 'rust',
  sources: ['.rs'],
  manifests: ['Cargo.toml'],
  lockfiles: ['Cargo.lock'],
  testSettings: [
    '.cargo/config{,.toml}',
    '.config/nextest.toml',
    'rust-toolchain{,.toml}',
    '{,.}{clippy,rustfmt}.toml',
  ],
  checkOf,
  isOftenAPart: true,
  manifestGrafts: { 'Cargo.toml': (code, tests) => graftToml(code, tests, FOR_TESTS) },
  sourceGraft: graftRust,
  runners: [cargo, nextest],
  selectable: /(^|\/)tests\/[\w-]+\.rs$/,
  language,
  // An agent may be asked to commit the lockfile, and a copy would not count as its work.
  copiesOf: (tree, root, isForChecks) => (isForChecks ? ignoredCargoLocks(root, tree) : []),
  cachesOf: cargoCaches,
  variablesOf: cargoVariables,
};
