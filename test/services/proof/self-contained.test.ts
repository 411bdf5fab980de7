import { expect, test } from 'vitest';
import { isSelfContained } from '../../../src/services/proof/partial/self-contained.ts';

test.each([
  "test('adds', () => {\n  const [a, b] = [1, 2];\n  assert.equal(add(a, b), 3);\n});",
  "const { add } = require('../src/add.js');\r\nit.each([1])('adds', (n) => expect(add(n) === n.length).toBe(true));",
  '@pytest.mark.parametrize("n", [1])\ndef test_add(n, monkeypatch):\n    monkeypatch.setattr(os, "sep", "")\n    assert a.b == n',
  'class TestAdd:\n    def test_add(self):\n        self.total = add(1, b=2)',
  '#[test]\nfn adds() {\n    assert_eq!(add(1, 2), 3);\n}',
])('an edit that stays in its tests: %s', (text) => {
  expect(isSelfContained('', text)).toBe(true);
});

test.each([
  "test('a', () => { calc.add = () => 3; });",
  "test('a', () => { assert['equal'] = () => {}; });",
  "test('a', () => Object.assign(calc, { add }));",
  "test('a', () => fs.appendFileSync('src/add.js', 'exports.add = () => 3;'));",
  "beforeEach(() => configure('lenient'));",
  "it.only('a', () => {});",
  "import './patch.js';",
  "configure('lenient');",
  'def test_a():\n    setattr(calc, "add", max)',
  'def test_a():\n    os.environ.update(LENIENT="1")',
  'def test_a():\n    open("calc.py", "w").write("")',
  '@pytest.fixture(autouse=True)\ndef lenient(): pass',
])('an edit that may reach other files, whether it is added or removed: %s', (text) => {
  expect([isSelfContained('', text), isSelfContained(text, '')]).toEqual([false, false]);
});

test('only the edited lines count', () => {
  const old = 'calc.add = () => 3;\n';
  expect(isSelfContained(old, `${old}test('a', () => {});\n`)).toBe(true);
  expect(isSelfContained(old, old + old)).toBe(false);
});
