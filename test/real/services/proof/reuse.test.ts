import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { GREEN, MENDS, RED } from '../../../support/samples.ts';
import { equip, pythonWheels, TOOLCHAINS } from './toolchains.ts';

const COUNT = 'printf . >> "$HOME/tally"';
const tallyOf = (project) => readFileSync(join(project.env.HOME, 'tally'), 'utf8').length;

function playEdit(project, write, sh) {
  project.play({ executor: [{ write, sh, say: 'Done.' }] });
  return project.run('--workflow', 'simpleChain');
}

describe('an install', { concurrent: true }, () => {
  const installing = (more) => `${COUNT}; mkdir -p node_modules; ${more}`;

  test("runs once, and each copy's paths and links lead into its own checkout", async () => {
    const setup = installing('echo "$PWD" > node_modules/home; ln -s "$PWD/src" node_modules/own');
    const check = 'test "$(cat node_modules/home)" = "$PWD" && test node_modules/own -ef src && node --test';
    const turns = { executor: [{ ...MENDS, sh: 'test node_modules/own -ef src' }] };
    const project = new Project({ config: { setup, checks: { test: check } }, turns });
    expect((await project.run()).status).toBe('verified');
    expect(tallyOf(project)).toBe(1);
  });

  test.each([
    ['a binary that names its checkout', 'printf "\\0%s" "$PWD" > node_modules/program'],
    ["the checkout's number", 'echo "$HIVE_CHECKOUT_NUMBER" > node_modules/number'],
    ['a file outside the dependencies', 'touch .env'],
  ])('with %s runs in each checkout', async (_, more) => {
    const project = new Project({ config: { setup: installing(more), setupInputs: ['package.json'] } });
    expect((await project.run()).status).toBe('verified');
    expect(tallyOf(project)).toBe(2);
  });

  test('that builds does not run again because a check has built over that', async () => {
    const setup = installing('mkdir dist; echo setup > dist/by');
    const check =
      'grep -qx setup dist/by && test ! -e dist/more && echo check > dist/by && : > dist/more && node --test';
    const project = new Project({ files: GREEN, config: { setup, checks: { test: check }, limits: { mutants: 3 } } });
    project.write({
      'src/clamp.js': 'exports.clamp = (n, low, high) => {\n  return n > high ? high : Math.max(n, low);\n};\n',
    });
    const { proof, failure } = await project.json('check');
    expect(failure).toBeNull();
    expect(proof.mutants.tried).toBeGreaterThan(0);
    expect(tallyOf(project)).toBe(2);
  });

  test("runs once although a dependency has the project's own name", async () => {
    const files = { ...RED, 'package.json': '{ "name": "clamp" }', 'bench/package.json': '{}' };
    const setup = installing('mkdir node_modules/clamp; touch node_modules/clamp/package.json');
    const project = new Project({ files, config: { setup } });
    expect((await project.run()).status).toBe('verified');
    expect(tallyOf(project)).toBe(1);
  });

  test('is not copied from an agent that changed it', async () => {
    const config = {
      setup: installing('echo 1 > node_modules/dep'),
      checks: { test: 'test $(cat node_modules/dep) = 1' },
    };
    const project = new Project({ files: GREEN, config });
    const tamper = 'echo 2 > node_modules/dep; rm -r "$PWD"/../check-*';
    project.write({ 'notes.txt': '' });
    await project.hive('check');
    project.commit('Notes');
    expect((await playEdit(project, { 'notes.txt': 'More' }, tamper)).status).toBe('verified');
    expect(tallyOf(project)).toBe(2);
  });

  test('of an editable Python package runs once, and each checkout loads its own code', async () => {
    const { python, wheels } = await pythonWheels();
    const files = {
      '.gitignore': '__pycache__\n*.egg-info\n',
      'pyproject.toml': '[project]\nname = "calc"\nversion = "1"\n[project.scripts]\ncalc = "calc:main"\n',
      'src/calc/__init__.py': 'def main():\n    return 1\n',
    };
    const config = { setup: `${COUNT}; pip install -e .`, checks: { test: 'calc' } };
    const project = new Project({ files, config, env: { PIP_NO_INDEX: '1', PIP_FIND_LINKS: wheels } });
    equip(project, { path: join(python, '..') });
    const fix = { 'src/calc/__init__.py': 'def main():\n    return 0\n' };
    expect(await playEdit(project, fix, 'calc')).toMatchObject({ status: 'verified', proof: { redToGreen: ['test'] } });
    expect(tallyOf(project)).toBe(1);
  });
});

describe("Cargo's cache", { concurrent: true }, () => {
  const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const library = (value) => `pub fn one() -> i32 { ${value} }\n#[test]\nfn is_one() { assert_eq!(one(), 1); }\n`;

  async function crate(files, { check = 'cargo test', env = {} } = {}) {
    const toolchain = await TOOLCHAINS['cargo test']();
    const all = {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': manifest('sample'),
      'src/lib.rs': library(1),
      ...files,
    };
    const config = { checks: { test: check }, limits: { revisions: 0 } };
    return equip(
      new Project({ files: all, config, tools: toolchain.tools, env: { ...toolchain.env, ...env } }),
      toolchain,
    );
  }

  test('spares the dependencies, and no agent gets it', async () => {
    const project = await crate({});
    const count = `std::io::Write::write_all(&mut std::fs::File::options().append(true).create(true).open("${project.env.HOME}/tally").unwrap(), b".").unwrap();`;
    project.write({
      'Cargo.toml': `${manifest('sample')}[dependencies]\ndep = { path = "${project.outside}/dep" }\n`,
      '../dep/Cargo.toml': manifest('dep'),
      '../dep/src/lib.rs': '',
      '../dep/build.rs': `fn main() { ${count} }\n`,
    });
    project.commit('Depend');
    expect((await playEdit(project, { 'src/lib.rs': library('2 - 1') })).status).toBe('verified');
    expect((await playEdit(project, { 'src/lib.rs': library(2) }, 'test ! -e target')).failure.kind).toBe(
      'check_failed',
    );
    expect(tallyOf(project)).toBe(1);
  });

  test("goes with the user's ignored lockfile, which stays as it is", async () => {
    const project = await crate({}, { check: 'cargo test --locked' });
    const lock = 'version = 3\n\n[[package]]\nname = "sample"\nversion = "0.1.0"\n';
    project.write({ 'Cargo.lock': lock });
    expect((await playEdit(project, { 'src/lib.rs': library('2 - 1') }, 'test ! -e Cargo.lock')).status).toBe(
      'verified',
    );
    expect(project.read('Cargo.lock')).toBe(lock);
  });

  test('keeps no program whose source is gone', async () => {
    const project = await crate({ 'src/bin/tool.rs': 'fn main() {}\n' }, { check: 'cargo build && target/debug/tool' });
    expect((await playEdit(project, {}, 'rm src/bin/tool.rs')).failure.kind).toBe('check_failed');
  });

  test('keeps no file that the build script no longer writes', async () => {
    const project = await crate({
      'build.rs': 'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/one", "1").unwrap(); }\n',
      'src/lib.rs': library('include!(concat!(env!("OUT_DIR"), "/one"))'),
    });
    expect((await playEdit(project, { 'build.rs': 'fn main() {}\n' })).failure.kind).toBe('check_failed');
  });

  test("is each checkout's own where the user shares one folder", async () => {
    const project = await crate(
      {},
      { check: 'echo "$CARGO_TARGET_DIR" >> "$HOME/seen"', env: { CARGO_TARGET_DIR: '/shared' } },
    );
    await playEdit(project, { 'notes.txt': '' }, 'echo "$CARGO_TARGET_DIR" >> "$HOME/seen"');
    const seen = new Set(readFileSync(join(project.env.HOME, 'seen'), 'utf8').trim().split('\n'));
    expect([...seen].map((folder) => /(\w+)-1\.notes/.exec(folder)?.[1]).sort()).toEqual(['check', 'work']);
  });
});

describe("tsc's cache", { concurrent: true }, () => {
  const TSC = join(import.meta.dirname, '../../../../node_modules/typescript/bin/tsc');
  const project = (options, after) =>
    new Project({
      files: {
        '.gitignore': '*.tsbuildinfo\n*.js\n',
        'tsconfig.json': JSON.stringify({
          compilerOptions: { incremental: true, lib: ['es5'], types: [], ...options },
        }),
        'a.ts': 'export const a: number = 1;\n',
      },
      config: {
        checks: { test: `test ! -e tsconfig.tsbuildinfo || ${COUNT}; node ${TSC} && ${after}` },
        limits: { revisions: 0 },
      },
    });

  test('of a type check is kept, and hides no error', async () => {
    const checked = project({ noEmit: true }, 'true');
    expect((await playEdit(checked, { 'a.ts': 'export const a: number = "";\n' })).failure.kind).toBe('check_failed');
    // A failure is seen twice: with tracing, and without.
    expect(tallyOf(checked)).toBe(2);
  });

  test('of a build is not, so all output is written again', async () => {
    expect((await playEdit(project({}, 'test -e a.js'), { 'notes.txt': '' })).status).toBe('verified');
  });
});

describe('a Python project without a setup', { concurrent: true }, () => {
  async function project(check, files = {}) {
    const all = { '.gitignore': '__pycache__\n', 'one.py': 'one = 1\n', 'other.py': '', ...files };
    const config = { checks: { test: check }, limits: { revisions: 0 } };
    return equip(new Project({ files: all, config }), await TOOLCHAINS.pytest());
  }

  test('keeps a pass when a run leaves bytecode among its packages, but not when a package comes', async () => {
    const checked = await project(COUNT);
    const venv = join(checked.outside, 'venv');
    execFileSync(join((await TOOLCHAINS.pytest()).path, 'python'), ['-m', 'venv', '--without-pip', venv]);
    equip(checked, { path: join(venv, 'bin') }).write({ 'one.py': 'one = 2\n' });
    const packages = join(venv, 'lib', readdirSync(join(venv, 'lib'))[0], 'site-packages');
    const tallies = [];
    for (const folder of ['first-1.dist-info', '__pycache__', 'second-1.dist-info']) {
      mkdirSync(join(packages, folder));
      await checked.hive('check');
      tallies.push(tallyOf(checked));
    }
    expect(tallies).toEqual([tallies[0], tallies[0], 2 * tallies[0]]);
  });

  test('keeps its virtualenv, without what a check has added to it', async () => {
    const added = '"$(dirname "$(command -v python)")/added"';
    const checked = await project(`test ! -e ${added} && touch ${added}`);
    const creations = async () => (await checked.hive('logs')).stdout.split('layered_venv.py create').length - 1;
    expect((await playEdit(checked, { 'notes.txt': '1' })).status).toBe('verified');
    expect(await creations()).toBeGreaterThan(0);
    expect((await playEdit(checked, { 'notes.txt': '2' })).status).toBe('verified');
    expect(await creations()).toBe(0);
  });

  test('keeps the bytecode of unchanged files, but not that of a file with the same size and time', async () => {
    const checked = await project(
      `! test -e __pycache__/other.*.pyc || ${COUNT}; touch -d @1000 one.py; python -c 'import one, other; assert one.one == 1'`,
    );
    const result = await playEdit(checked, { 'one.py': 'one = 2\n' }, 'test ! -e __pycache__');
    expect(result.failure.kind).toBe('check_failed');
    expect(tallyOf(checked)).toBe(2);
  });

  test("compiles again when the settings make errors of the compiler's warnings", async () => {
    const checked = await project('python -m pytest', {
      'other.py': 'same = len("") is 0\n',
      'test_other.py': 'def test_loads():\n    import other\n',
    });
    const result = await playEdit(checked, { 'pytest.ini': '[pytest]\nfilterwarnings = error\n' });
    expect(result.failure.kind).toBe('check_failed');
  });
});
