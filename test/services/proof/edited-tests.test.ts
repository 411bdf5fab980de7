import { expect, test } from 'vitest';
import { editedAmong } from '../../../src/services/proof/changes/test-text.ts';

/** Each has one test that holds CHECK, and the text of a further test. */
const SAMPLES = {
  'test/a.test.js': [
    "import { a } from '../a.js';\ndescribe('a', () => {\n  it('adds', () => {\n    CHECK(1);\n  });\nMORE});\n",
    "  it('more', () => {\n    other();\n  });\n",
  ],
  'tests/test_a.py': ['from a import a\n\ndef test_adds():\n    CHECK(1)\n\nMORE', 'def test_more():\n    other()\n'],
  'a_test.go': [
    'package a\n\nfunc TestAdds(t *testing.T) {\n\tCHECK(1)\n}\nMORE',
    'func TestMore(t *testing.T) {\n}\n',
  ],
  'src/lib.rs': [
    'mod tests {\n    #[test]\n    fn adds() {\n        CHECK(1);\n    }\nMORE}\n',
    '    #[test]\n    fn more() {}\n',
  ],
  'src/test/java/ATest.java': [
    'class ATest {\n  @Test\n  void adds() {\n    CHECK(1);\n  }\nMORE}\n',
    '  @Test\n  void more() {\n  }\n',
  ],
};

test.for(Object.entries(SAMPLES))(
  '%s counts as edited only if its old test reads differently',
  ([path, [text, more]]) => {
    const old = text.replace('MORE', '');
    const isEdited = (now) => editedAmong([{ path, old, now }]).length > 0;
    expect({
      changed: isEdited(old.replace('CHECK(1)', 'CHECK(2)')),
      cutShort: isEdited(old.replace(/^(\s+)CHECK/m, '$1return\n$1CHECK')),
      added: isEdited(text.replace('MORE', more).replace('import { a }', 'import { a, b }')),
      formatted: isEdited(old.replace('CHECK(1)', 'CHECK( 1 )').replaceAll("'", '"').replaceAll('\n', '\r\n')),
    }).toEqual({ changed: true, cutShort: true, added: false, formatted: false });
  },
);

test("a lost row of data is an edit; a moved test and a Rust file's own code are none", () => {
  const adds = "test('adds', () => {\n  for (const row of ROWS) check(row);\n});\n";
  const rows = (...lines) => `const ROWS = [\n${lines.join('\n')}\n];\n${adds}`;
  const rust = (body) => `fn a() {\n    ${body}\n}\n#[test]\nfn adds() {\n    a();\n}\n`;
  const files = [
    { path: 'test/lost.js', old: rows('  [1, 2],', '  [-7, 9],'), now: rows('  [1, 2],') },
    { path: 'test/from.js', old: "it('moves', () => {});\n", now: '' },
    { path: 'test/to.js', old: '', now: "it('moves', () => {});\n" },
    { path: 'src/lib.rs', old: rust('old()'), now: rust('new()') },
  ];
  expect(editedAmong(files)).toEqual(['test/lost.js']);
});
