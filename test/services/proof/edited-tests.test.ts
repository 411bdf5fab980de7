import { expect, test } from 'vitest';
import { compareDeclaredTests } from '../../../src/services/proof/survey/declared-tests.ts';
import { listChanges } from '../../../src/services/source/diff.ts';
import { Project } from '../../support/project.ts';

/** By path, the fates of a file's old tests, and whether the rest of it kept its text. */
async function compare(files) {
  const side = (name) => Object.fromEntries(files.map((file) => [file.path, file[name]]));
  const project = new Project({ files: side('old'), config: null });
  project.write(side('now'));
  const changes = await listChanges(project.root, project.base, project.commit('Change'));
  const declared = await compareDeclaredTests({ root: project.root, signal: new AbortController().signal }, changes);
  return Object.fromEntries(
    declared.map(({ after, old, restGrew }) => [after, [...old.map(({ fate }) => fate), restGrew]]),
  );
}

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
  '%s tells an edited test from one that grew or was formatted',
  async ([path, [text, more]]) => {
    const old = text.replace('MORE', '');
    const fateIn = async (now) => (await compare([{ path, old, now }]))[path];
    expect({
      changed: await fateIn(old.replace('CHECK(1)', 'CHECK(2)')),
      grown: await fateIn(old.replace('CHECK(1)', 'CHECK(1, 2)')),
      added: await fateIn(text.replace('MORE', more).replace('import { a }', 'import { a, b }')),
      formatted: await fateIn(old.replace('CHECK(1)', 'CHECK( 1 )').replaceAll("'", '"').replaceAll('\n', '\r\n')),
    }).toEqual({ changed: ['edited', true], grown: ['grew', true], added: ['same', true], formatted: ['same', true] });
  },
);

test('a lost row of data is seen, and a moved test is the same', async () => {
  const adds = "test('adds', () => {\n  for (const row of ROWS) check(row);\n});\n";
  const rows = (...lines) => `const ROWS = [\n${lines.join('\n')}\n];\n${adds}`;
  const files = [
    { path: 'test/lost.js', old: rows('  [1, 2],', '  [-7, 9],'), now: rows('  [1, 2],') },
    { path: 'test/from.js', old: "it('moves', () => {});\n", now: '' },
    { path: 'test/to.js', old: '', now: "it('moves', () => {});\n" },
  ];
  expect(await compare(files)).toMatchObject({ 'test/lost.js': ['same', false], 'test/from.js': ['same', true] });
});
