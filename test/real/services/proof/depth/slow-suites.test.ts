// A suite that is too slow to run for a mutant.
import { expect, test } from 'vitest';
import { Project } from '../../../../support/project.ts';
import { equip, TOOLCHAINS } from '../toolchains.ts';

/** Each sample's file of tests sleeps for over half of this, so it cannot run with and without a mutant. */
const limits = { mutants: 20, mutationTime: '40s' };

async function check(runner, command, files, change) {
  const toolchain = await TOOLCHAINS[runner]();
  const config = { checks: { test: command }, limits };
  const project = equip(new Project({ ...toolchain, files, config }), toolchain);
  project.write(change);
  return project.json('check');
}

const OLD_TESTS = `import time, unittest
import rates

class Rates(unittest.TestCase):
    def test_slow(self):
        time.sleep(21)

    def test_held(self):
        self.assertEqual(rates.held(), 2)

    def test_loose(self):
        rates.loose()
${Array.from({ length: 40 }, (_, n) => `\n    def test_other_${n}(self):\n        pass\n`).join('')}`;

test.concurrent.each(['pytest', 'python -m unittest'])(
  '%s lets a mutant meet only the tests that run its line',
  async (command) => {
    const files = {
      '.gitignore': '__pycache__\n',
      'rates.py': 'def held():\n    return 1 + 1\n\ndef loose():\n    return 1 + 1\n',
      'test_rates.py': OLD_TESTS,
    };
    const change = { 'rates.py': files['rates.py'].replaceAll('1 + 1', '2') };
    const { proof } = await check('pytest', command, files, change);
    expect(proof.mutants).toMatchObject({ survived: [{ file: 'rates.py', line: 5 }], untried: 0 });
    expect(proof.mutants.tried).toBeGreaterThan(1);
  },
);

test.concurrent("a mutant meets the change's own tests, and is untried where only slow ones might catch it", async () => {
  const old = `const rates = require('../rates.js');
it('slow', () => new Promise((done) => setTimeout(done, (rates.loose() - 1) * 21_000))).timeout(0);
${Array.from({ length: 40 }, (_, n) => `it('other ${n}', () => {});\n`).join('')}`;
  const code = (value) =>
    `exports.held = () => {\n  return ${value};\n};\nexports.loose = () => {\n  return ${value};\n};\n`;
  const files = { 'package.json': '{}', 'rates.js': code(1), 'test/rates.js': old };
  const change = {
    'rates.js': code(2),
    'test/rates.js': `${old}it('held', () => require('assert').equal(rates.held(), 2));\n`,
  };
  const { proof, notChecked } = await check('mocha', 'mocha', files, change);
  expect(proof).toMatchObject({ strength: 'partial', mutants: { survived: [] } });
  expect(notChecked).toEqual([expect.stringMatching(/^Hive could not try .*mutationTime over/)]);
});

test.concurrent('a mutant does not survive where another test would catch it through a cached result', async () => {
  const code = (value) => `import functools\n\n@functools.lru_cache\ndef rate():\n    return ${value}\n`;
  const files = {
    '.gitignore': '__pycache__\n',
    'rates.py': code('1 + 1'),
    'test_a.py': 'import rates\n\ndef test_fills():\n    rates.rate()\n',
    'test_b.py': 'import rates\n\ndef test_reads():\n    assert rates.rate() == 2\n',
  };
  const { proof } = await check('pytest', 'pytest', files, { 'rates.py': code('2') });
  expect(proof).toMatchObject({ strength: 'strong', mutants: { survived: [] } });
});

const CRATE = { '.gitignore': 'target\nCargo.lock\n', 'Cargo.toml': '[package]\nname = "rates"\nversion = "0.1.0"\n' };
const rustTest = (name, body) => ({ [`tests/${name}.rs`]: `extern crate rates;\n#[test]\nfn ${name}() { ${body} }\n` });

test.concurrent('cargo test lets a mutant meet only the test programs that run its line', async () => {
  const code = (value) => `pub fn held() -> i32 {\n    ${value}\n}\npub fn loose() -> i32 {\n    ${value}\n}\n`;
  const files = {
    ...CRATE,
    'src/lib.rs': code('2'),
    ...rustTest('held', 'assert_eq!(rates::held(), 2);'),
    ...rustTest('loose', 'rates::loose();'),
    ...rustTest('slow', 'std::thread::sleep(std::time::Duration::from_secs(21));'),
  };
  const { proof } = await check('cargo test', 'cargo test', files, { 'src/lib.rs': code('1 + 1') });
  expect(proof.mutants).toMatchObject({ survived: [{ file: 'src/lib.rs', line: 5 }], untried: 0 });
  expect(proof.mutants.tried).toBeGreaterThan(1);
});

test.concurrent('a doctest counts among the tests that run a line of Rust', async () => {
  const code = (value) =>
    `/// \`\`\`\n/// assert_eq!(rates::rate(), 2);\n/// \`\`\`\npub fn rate() -> i32 {\n    ${value}\n}\n`;
  const files = { ...CRATE, 'src/lib.rs': code('2'), ...rustTest('loose', 'rates::rate();') };
  const { proof } = await check('cargo test', 'cargo test', files, { 'src/lib.rs': code('1 + 1') });
  expect(proof).toMatchObject({ strength: 'strong' });
});

test.concurrent('Rust that compiles only with the std of a mark is refused', async () => {
  const code = (value) => `#![no_std]\npub fn root(n: f64) -> f64 {\n    ${value}\n}\n`;
  const files = { ...CRATE, 'src/lib.rs': code('n / 2.0'), ...rustTest('root', 'assert_eq!(rates::root(4.0), 2.0);') };
  const { failure } = await check('cargo test', 'cargo test', files, { 'src/lib.rs': code('n.powf(0.5)') });
  expect(failure).toMatchObject({ kind: 'check_failed' });
});
