import { join } from 'node:path';
import { expect, test } from 'vitest';
import { maven } from '../../../../services/proof/catalogue/maven.ts';
import { Project } from '../../../../support/project.ts';
import { equip, fromNpm, TOOLCHAINS } from '../toolchains.ts';

// Each source has a line that no test runs, marked NEVER, and a boundary that no test holds, marked WEAK.
const JS = `exports.ship = function (amount) {
  // Free from 50.
  if (amount >= 50) { // WEAK
    return 0;
  }
  if (amount === -1)
    throw new Error('unknown'); // NEVER
  return 5;
};
`;
const TS = `interface Order {
  amount: number;
}

export function ship(amount: Order['amount']): number {
  if (amount >= 50) { // WEAK
    return 0;
  }
  if (amount === -1) {
    throw new Error('unknown'); // NEVER
  }
  return 5;
}
`;
const PYTHON = `def ship(amount: int) -> int:
    """Free from 50."""
    if amount >= 50:  # WEAK
        return 0
    if amount == -1:
        raise ValueError("unknown")  # NEVER
    return 5
`;
const GO = `package shop

func Ship(amount int) int {
	if amount >= 50 { // WEAK
		return 0
	}
	if amount == -1 {
		panic("unknown") // NEVER
	}
	return 5
}
`;
const RUST = `#![no_std]
pub fn ship(amount: i32) -> i32 {
    if amount >= 50 { // WEAK
        return 0;
    }
    match amount {
        -1 => panic!("unknown"), // NEVER
        _ => 5,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ships() {
        assert_eq!([super::ship(1), super::ship(99)], [5, 0]);
    }
}
`;
const JAVA = `public class Shop {
  static int ship(int amount) {
    if (amount >= 50) { // WEAK
      return 0;
    }
    if (amount == -1)
      throw new IllegalArgumentException("unknown"); // NEVER
    return 5;
  }
}
`;
const BODY = "() => { if (ship(1) !== 5 || ship(99) !== 0) throw new Error('wrong'); }";
const jsTest = (it) => ({
  'test/shop.test.js': `const { ship } = require('../src/shop.js');\n${it}('ships', ${BODY});`,
});
const tsTest = { 'shop.test.ts': `import { ship } from './src/shop';\nit('ships', ${BODY});` };
const pyTest = {
  'test_shop.py': `import unittest\nfrom shop import ship\nclass T(unittest.TestCase):\n    def test_ships(self):\n        assert [ship(1), ship(99)] == [5, 0]\n`,
};
const goTests = {
  'go.mod': 'module shop\n\ngo 1.12\n',
  'shop_test.go':
    'package shop\nimport "testing"\nfunc TestShip(t *testing.T) { if Ship(1) != 5 || Ship(99) != 0 { t.Fail() } }\n',
};
const javaTests = {
  'pom.xml': maven.files['pom.xml'],
  'src/test/java/ShopTest.java':
    'public class ShopTest { @org.junit.Test public void ships() { if (Shop.ship(1) != 5 || Shop.ship(99) != 0) throw new Error(); } }',
};

test.each([
  ['node:test', 'node --test', 'src/shop.js', JS, jsTest("require('node:test')")],
  [
    'node:test',
    'node --test --experimental-test-coverage',
    'src/shop.js',
    `\uFEFF${JS.replaceAll('\n', '\r\n')}`,
    jsTest("require('node:test')"),
  ],
  ['mocha', 'mocha', 'src/shop.js', JS, jsTest('it')],
  ['jest', 'jest', 'src/shop.js', JS, jsTest('it')],
  ['jest', 'jest --coverage', 'src/shop.js', JS, jsTest('it')],
  ['vitest', 'vitest run --globals', 'src/shop.ts', TS, tsTest],
  ['pytest', 'python -m pytest', 'shop.py', PYTHON, pyTest],
  ['pytest', 'python -m unittest', 'shop.py', `\uFEFF${PYTHON.replaceAll('\n', '\r\n')}`, pyTest],
  ['go test', 'go test ./...', 'shop.go', GO, goTests],
  ['go test', 'go test -cover ./...', 'shop.go', GO, goTests],
  [
    'cargo test',
    'cargo test --lib',
    'src/lib.rs',
    RUST,
    { 'Cargo.toml': '[package]\nname = "shop"\nedition = "2021"\n' },
  ],
  ['Maven', 'mvn -B -o test', 'src/main/java/Shop.java', JAVA, javaTests],
])('%s: `%s` shows the line that never ran and the mutant that lives', async (runner, check, file, source, tests) => {
  const toolchain = await TOOLCHAINS[runner]();
  const config = { checks: { test: check }, limits: { mutants: 2, mutationTime: '4m' } };
  const project = equip(
    new Project({ ...toolchain, config, files: { 'package.json': '{}', 'setup.cfg': '' } }),
    toolchain,
  );
  project.write({ [file]: source, ...tests });
  const { json, stderr } = await project.hive('check', '--json');
  const lineOf = (mark) => source.split('\n').findIndex((line) => line.includes(mark)) + 1;
  expect(json.proof, stderr).toMatchObject({
    strength: 'partial',
    lines: { notRun: [{ file, line: lineOf('NEVER') }] },
    mutants: { tried: 2 },
  });
  const change = '`>=` to `>` in `amount >= 50`';
  expect(json.proof.mutants.survived).toContainEqual({
    file,
    line: lineOf('WEAK'),
    change,
    kind: 'boundary',
    code: '`amount >= 50`',
  });
  expect(json.proof.mutants.untried).toBeGreaterThan(0);
});

test('lines and mutants are measured behind a strict linter, and under a nyc that writes to the home folder', async () => {
  const toolchain = await fromNpm('eslint@8.8.0', 'nyc@14.1.1', 'tape@5.6.3');
  const config = { checks: { test: 'eslint src && nyc tape test/shop.test.js' }, limits: { mutants: 2 } };
  const files = { 'package.json': '{}', '.eslintrc': JSON.stringify({ rules: { 'max-len': 'error' } }) };
  const project = equip(new Project({ ...toolchain, config, files }), toolchain);
  const tape = join(toolchain.path, '../tape');
  const body = 't.deepEqual([ship(1), ship(99)], [5, 0]); t.end();';
  project.write({
    'src/shop.js': JS,
    'test/shop.test.js': `const { ship } = require('../src/shop.js');\nrequire('${tape}')('ships', (t) => { ${body} });`,
  });
  const { json, stderr } = await project.hive('check', '--json');
  expect(json.proof, stderr).toMatchObject({
    lines: { notRun: [{ file: 'src/shop.js', line: 7 }] },
    mutants: { tried: 2, survived: [{ line: 3, kind: 'boundary' }] },
  });
});
