import { expect, test } from 'vitest';
import { listMutants } from '../../../src/services/proof/judge/mutant-order.ts';
import { findChangedCode } from '../../../src/services/proof/survey/changed-code.ts';
import { listChanges } from '../../../src/services/source/diff.ts';
import { Project } from '../../support/project.ts';
import { ProofProject } from './proof-project.ts';

async function codeOf(before, after, signal = new AbortController().signal) {
  const project = new Project({ files: before, config: null });
  project.git('rm', '-qr', '--ignore-unmatch', '.');
  project.write(after);
  return findChangedCode(
    { root: project.root, signal, mutation: { limit: 1 } },
    await listChanges(project.root, project.base, project.commit('Change')),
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

test('comments, types and inline tests are no code', async () => {
  const files = await codeOf({}, { ...SOURCES, 'a.md': 'a', 'a.rb': 'f' });
  const marked = (text) => text.split('\n').flatMap((line, row) => (line.endsWith('!') ? row + 1 : []));
  expect(Object.fromEntries(files.map(({ path, lines }) => [path, lines.map(({ line }) => line)]))).toEqual(
    Object.fromEntries(Object.entries(SOURCES).map(([path, text]) => [path, marked(text)])),
  );
});

test.each([
  [
    'a comment, a type, spacing and line ends',
    'a.ts',
    'let a = f(1);\ng();\n',
    '\uFEFFlet a: A = f(\r\n 1); // Why.\r\ng();\r\n',
    'no_code',
  ],
  ['what is exported', 'a.d.cts', 'export = a;\n', 'export = b;\n', 'no_code'],
  ['a version', 'a.py', "__version__ = '1.0'\n", "__version__ = '1.1rc1'\n", 'no_code'],
  ['a version', 'a.js', "exports.version = '1.0.0';\n", "exports.version = '1.0.1';\n", 'no_code'],
  ['a comparison of versions', 'a.js', "a = version >= '1.0';\n", "a = version >= '1.1';\n", 'unknown'],
  ['a deleted line', 'a.ts', 'f();\ng();\n', 'g();\n', 'unknown'],
  ["Python's indentation", 'a.py', 'if a:\n    f()\ng()\n', 'if a:\n    f()\n    g()\n', 'unknown'],
  ['the spacing in a string', 'a.js', 'f("a");\n', 'f("a ");\n', 'unknown'],
  ['a blank as a string', 'a.js', 'f("");\n', 'f(" ");\n', 'unknown'],
  ['a language without a parser', 'a.c', 'int a;\n', 'int b;\n', 'unknown'],
])('%s, changed in %s', async (_what, path, before, after, strength) => {
  const { value } = await new ProofProject({ [path]: before }).judge({ [path]: after });
  expect(value.strength).toBe(strength);
});

test('a change touches the innermost function around it, or else outer code', async () => {
  const old = 'import os\nLIMIT = 1\ndef f():\n    a()\n    b()\ndef g():\n    c()\n';
  const touched = async (from, to) => {
    const [{ entries, changesOuterCode, text }] = await codeOf({ 'a.py': old }, { 'a.py': old.replace(from, to) });
    return [entries.map(({ start, end }) => text.slice(start, end)), changesOuterCode];
  };
  expect(await touched('b()', 'b(1)')).toEqual([['a()'], false]);
  expect(await touched('import os', 'import os, re')).toEqual([[], false]);
  expect(await touched('= 1', '= 2')).toEqual([[], true]);
});

test('what the project leaves out of its coverage is marked', async () => {
  const [{ lines }] = await codeOf({}, { 'a.py': 'a()\nif b:  # pragma: no cover\n    c()\nd()\n' });
  expect(lines.filter(({ isExcluded }) => isExcluded).map(({ line }) => line)).toEqual([2, 3]);
});

test('a huge change is read only up to a limit, and not at all once the step is stopped', async () => {
  const files = { 'a.py': 'a = 1\n'.repeat(10_000), 'b.py': 'b = 1\n' };
  expect((await codeOf({}, files)).map(({ path }) => path)).toEqual(['a.py']);
  await expect(codeOf({}, files, AbortSignal.abort(new Error('Stopped')))).rejects.toThrow('Stopped');
});

test('in Go, a returned error becomes nil, whichever function makes it', async () => {
  const source = 'package a\nfunc f() (int, error) {\n\treturn n, newError(a)\n}\nfunc g() int {\n\treturn n\n}\n';
  const mutants = listMutants(await codeOf({}, { 'a.go': source }), new Map());
  expect(mutants.map(({ change }) => change)).toEqual(['the returned `newError(a)` to `nil`']);
});

test("in Java, a parameter's type arguments are no code, and those of a new object are", async () => {
  const source = (type) => ({
    'A.java': `class A {\n  Object f(List<${type}> a) {\n    return new Token<List<${type}>>() {};\n  }\n}\n`,
  });
  const [{ lines }] = await codeOf(source('T'), source('? extends T'));
  expect(lines.map(({ line }) => line)).toEqual([3]);
});

test("in Rust, a function's visibility is no code", async () => {
  const source = (visibility, value) => ({ 'src/lib.rs': `${visibility} fn f() -> u8 {\n    ${value}\n}\n` });
  const [{ lines }] = await codeOf(source('pub', 1), source('pub(crate)', 2));
  expect(lines.map(({ line }) => line)).toEqual([2]);
});

test('what a Python module declares to its tools gets no mutant', async () => {
  const source = '__all__ = [\n    "A",\n]\n__lazy_modules__ = {"b"}\nTYPE_CHECKING = False\nA = 1\n';
  const mutants = listMutants(await codeOf({}, { 'a.py': source }), new Map());
  expect(mutants.map(({ change }) => change)).toEqual(['`1` to `2`']);
});

test('the text of a named constant and an argument of -1 get no mutant, since any other would do', async () => {
  const source = 'TAG = "a"\nLIMIT = 5\nparts = split(",", -1)\nlast = parts[-1]\n';
  const mutants = listMutants(await codeOf({}, { 'a.py': source }), new Map());
  expect(mutants.map(({ row, code }) => `${row + 1} ${code}`).sort()).toEqual(['2 `5`', '3 `","`', '4 `1`']);
});

test('an operator is not swapped where both give the same', async () => {
  const mutants = listMutants(await codeOf({}, { 'a.js': 'f(a + 0);\nf(a * 1);\nf(a + 1);\n' }), new Map());
  expect(mutants.filter(({ kind }) => kind === 'operator').map(({ code }) => code)).toEqual(['`a + 1`']);
});

test("a case's label gets no mutant where no test enters the case", async () => {
  const [file] = await codeOf(
    {},
    { 'a.js': "switch (a) {\n  case 'b':\n    f();\n    break;\n  case 'c':\n    g();\n}\n" },
  );
  const reach = new Map(file.lines.flatMap(({ line, statements }) => statements.map((id) => [id, line < 6])));
  expect(listMutants([file], reach).flatMap(({ kind, code }) => (kind === 'text' ? code : []))).toEqual(["`'b'`"]);
});

test.each([
  ['a function', 'b(1)', ['named']],
  ['an assigned function', 'c(1)', ['assigned']],
  ['a constructor', 'd(1)', ['Box']],
  ['an anonymous function that has a namesake', 'f(1)', undefined],
  ['a default value', 'a(1)', undefined],
])('in JavaScript, an edit of %s is known by the name that V8 gives it', async (_, call, names) => {
  const old = `function named(x = a(1)) { b(1); }
exports.assigned = () => { c(1); };
class Box { constructor() { d(1); } twin() { e(1); } }
const twin = () => { f(1); };
`;
  const [{ changedBodies }] = await codeOf({ 'a.js': old }, { 'a.js': old.replace(call, call.replace('1', '2')) });
  expect(changedBodies).toEqual(names);
});

test('each line gets a mutant before any gets two, and logging and messages get none', async () => {
  const source = `function f(a) {
  if (a > 1) throw new Error('too ' + a);
  console.log(a + 1);
  if (a === 0) logger.warn('zero');
  return g(a);
}
`;
  const mutants = listMutants(await codeOf({}, { 'a.js': source }), new Map());
  expect(mutants.map(({ row, change }) => `${row + 1} ${change}`)).toEqual([
    '2 `>` to `>=` in `a > 1`',
    '5 the returned `g(a)` to `undefined`',
    '2 `a > 1` to always false',
    "2 `throw new Error('too ' + a);` dropped",
    '2 `1` to `2`',
    '2 `a > 1` to always true',
  ]);
});
