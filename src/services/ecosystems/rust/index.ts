import { graftToml } from '../../source/tables.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { graftRust } from './inline-tests.ts';
import { language } from './language.ts';
import { cargo, nextest } from './runner.ts';
import { cargoCaches, cargoVariables } from './target-folder.ts';

const FOR_TESTS =
  /^(test|profile|lints|package\.autotests|lib\.(test|doctest|harness)|workspace\.(lints|default-members))$/;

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
  checkOf: ({ files }) => (files.has('Cargo.toml') ? 'cargo test --workspace' : undefined),
  isOftenAPart: true,
  manifestGrafts: { 'Cargo.toml': (code, tests) => graftToml(code, tests, FOR_TESTS) },
  sourceGraft: graftRust,
  runners: [cargo, nextest],
  selectable: /(^|\/)tests\/[\w-]+\.rs$/,
  language,
  cachesOf: cargoCaches,
  variablesOf: cargoVariables,
};
