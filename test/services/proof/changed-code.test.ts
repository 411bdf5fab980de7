import { expect, test } from 'vitest';
import { findChangedCode } from '../../../src/services/proof/depth/changed-code.ts';
import { summariseDepth } from '../../../src/services/proof/depth/measure.ts';
import { listMutants } from '../../../src/services/proof/depth/mutants/choose.ts';
import { listChanges } from '../../../src/services/source/diff.ts';
import { Project } from '../../support/project.ts';

async function codeOf(before, after, signal = new AbortController().signal) {
  const project = new Project({ files: before, config: null });
  project.git('rm', '-qr', '--ignore-unmatch', '.');
  project.write(after);
  return findChangedCode(
    { root: project.root, signal },
    await listChanges(project.root, project.base, project.commit('Change')),
    [],
  );
}

// A line that holds code ends in a comment with `!`.
const SOURCES = {
  'a.ts': `import type { A } from './a';\n/** Doc. */\ninterface B {\n  b: 1;\n}\nexport function f( // !\n): A {\n  if (x) { // !\n    g('é😀'); // !\n  } else {\n  }\n}\n`,
  'a.py': `"""Doc.\n\nMore."""\nif TYPE_CHECKING:\n    import a\ndef f():  # !\n    """Doc."""\n    # Why.\n    return [  # !\n        1,  # !\n    ]\n`,
  'a.go': `package a\n\ntype T struct {\n\tA int\n}\n\nconst N = 1 // !\n\nfunc F() int { // !\n\treturn N // !\n}\n`,
  'a.rs': `/// Doc.\n#[derive(Debug)]\nstruct S;\nfn f() -> i32 { // !\n    1 // !\n}\n#[cfg(test)]\nmod tests {\n    fn g() { f(); }\n}\n`,
  'A.java': `package a;\n/** Doc. */\nclass A { // !\n  int f() { // !\n    return 1; // !\n  }\n}\n`,
};

test('comments, types, docs and inline tests are no code', async () => {
  const { files, unread } = await codeOf(
    {},
    { ...SOURCES, 'docs/a.js': 'f();', 'a.d.ts': 'f();', 'a.md': 'a', 'a.rb': 'f' },
  );
  const marked = (text) => text.split('\n').flatMap((line, row) => (line.endsWith('!') ? row + 1 : []));
  expect(Object.fromEntries(files.map(({ path, lines }) => [path, lines.map(({ line }) => line)]))).toEqual(
    Object.fromEntries(Object.entries(SOURCES).map(([path, text]) => [path, marked(text)])),
  );
  expect(unread).toEqual(['a.rb']);
});

test.each([
  [
    'a comment, a type, spacing and line ends',
    'a.ts',
    'let a = f(1);\ng();\n',
    '\uFEFFlet a: A = f(\r\n 1); // Why.\r\ng();\r\n',
    'no_code',
  ],
  ['a deleted line', 'a.ts', 'f();\ng();\n', 'g();\n', 'unknown'],
  ["Python's indentation", 'a.py', 'if a:\n    f()\ng()\n', 'if a:\n    f()\n    g()\n', 'unknown'],
  ['the spacing in a string', 'a.js', 'f("a");\n', 'f("a ");\n', 'unknown'],
  ['a blank as a string', 'a.js', 'f("");\n', 'f(" ");\n', 'unknown'],
  ['a language without a parser', 'a.c', 'int a;\n', 'int b;\n', 'unknown'],
])('%s, changed in %s', async (_what, path, before, after, strength) => {
  expect(summariseDepth(await codeOf({ [path]: before }, { [path]: after })).strength).toBe(strength);
});

test('a deleted script is not among the files whose lines are unknown', async () => {
  expect(await codeOf({ 'build.sh': 'make\n' }, {})).toEqual({ files: [], unread: [], shrunk: ['build.sh'] });
});

test('a huge change is read only up to a limit, and not at all once the step is stopped', async () => {
  const files = { 'a.py': 'a = 1\n'.repeat(10_000), 'b.py': 'b = 1\n', 'venv/site-packages/c.py': 'c = 1\n' };
  expect((await codeOf({}, files)).unread).toEqual(['b.py']);
  await expect(codeOf({}, files, AbortSignal.abort(new Error('Stopped')))).rejects.toThrow('Stopped');
});

test('each line gets a mutant before any gets two, and logging, messages and deleting get none', async () => {
  const source = `function f(a) {
  if (a > 1) throw new Error('too ' + a);
  console.log(a + 1);
  if (a === 0) logger.warn('zero');
  return g(a);
}
function clean(folder) {
  if (folder !== '/') fs.rmSync(folder);
}
`;
  const mutants = await listMutants((await codeOf({}, { 'a.js': source })).files, new Map());
  expect(mutants.map(({ row, change }) => `${row + 1} ${change}`)).toEqual([
    '2 `>` to `>=` in `a > 1`',
    '5 the returned `g(a)` to `undefined`',
    '2 `a > 1` to always false',
    "2 `throw new Error('too ' + a);` dropped",
    '2 `1` to `2`',
    '2 `a > 1` to always true',
  ]);
});
