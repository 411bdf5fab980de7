// Which tests a quick check runs, where the map knows more or less than files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { maven } from '../../../services/proof/catalogue/maven.ts';
import { Project } from '../../../support/project.ts';
import { equip, gradle, newerPython, TOOLCHAINS } from './toolchains.ts';

/** Returns what checks the project with one replacement in one of its files. */
function checker(check, files, toolchain) {
  const project = equip(new Project({ files, config: { checks: { test: check } }, ...toolchain }), toolchain);
  return async (path, from, to) => {
    project.write({ [path]: (files[path] ?? '').replace(from, to) });
    const { status, proof, failure } = await project.json('check', '--quick');
    project.git('stash', '-uq');
    return status === 'checked' ? proof.tests.ran : failure.message;
  };
}

const NAMES = ['plain', 'cached', 'kept', 'held', 'closed', 'loaded', 'started', 'shared', 'forked', 'read'];
const LIBRARY = `import functools

LIMIT = 1
table = {}

${NAMES.map((name) => `def ${name}():\n    return len("${name}")\n`).join('\n')}
@functools.lru_cache
def through_cache():
    return cached()

def through_table():
    if not table:
        table["value"] = kept()
    return table["value"]

UNITS = {"m": 1}

def through_constant():
    sizes = []
    sizes.append(plain() * UNITS["m"])
    return sizes[0]

def once(function):
    results = []
    def call():
        if not results:
            results.append(function())
        return results[0]
    return call

through_closure = once(closed)

class Box:
    value = None
    def get(self):
        self.value = held() if self.value is None else self.value
        return self.value
`;
const pythonTest = (name, body) => ({
  [`test_${name}.py`]: `import os, unittest\nimport lib\n\nclass Test(unittest.TestCase):\n    def test_${name}(self):\n        ${body}\n`,
});
const PYTHON = {
  '.gitignore': '__pycache__\n',
  'lib.py': LIBRARY,
  'late.py': 'import lib\nVALUE = lib.loaded()\nbox = lib.Box()\n',
  ...pythonTest(
    'a',
    'lib.through_cache(), lib.through_table(), lib.through_closure(), lib.loaded(), __import__("late").box.get()',
  ),
  ...pythonTest('closed', 'assert lib.through_closure() == 6'),
  ...pythonTest('held', 'import late; assert late.box.get() == 4'),
  ...pythonTest('cached', 'assert lib.through_cache() == 6'),
  ...pythonTest('kept', 'assert lib.through_table() == 4'),
  ...pythonTest('loaded', 'import late; assert late.VALUE == 6'),
  ...pythonTest('plain', 'assert lib.through_constant() == 5'),
};

test.concurrent.each(['python -m pytest', 'python -m unittest'])(
  '%s runs only the callers of a changed function, unless its result may be kept',
  async (command) => {
    const check = checker(command, PYTHON, await newerPython());
    expect(await check('lib.py', 'len("plain")', '5')).toBe(1);
    expect(await check('lib.py', 'LIMIT = 1', 'LIMIT = 2')).toBe(7);
    for (const name of ['plain', 'cached', 'kept', 'held', 'closed', 'loaded'])
      expect(await check('lib.py', `len("${name}")`, '0')).toContain(`test_${name}`);
  },
);

test.concurrent('a fixture of the session, a forked process and a read of the source reach a function too', async () => {
  const files = {
    '.gitignore': '__pycache__\n',
    'lib.py': LIBRARY,
    'conftest.py':
      'import lib, pytest\n@pytest.fixture(scope="session")\ndef value():\n    return lib.shared()\n@pytest.fixture(scope="session")\ndef box():\n    return lib.Box()\n',
    'test_a.py': 'import lib\ndef test_a(value, box):\n    lib.forked(), lib.read(), box.get()\n',
    'test_held.py': 'def test_held(box):\n    assert box.get() == 4\n',
    'test_shared.py': 'def test_shared(value):\n    assert value == 6\n',
    ...pythonTest('forked', 'os.fork() or os._exit(lib.forked() - 6); assert os.wait()[1] == 0'),
    ...pythonTest('read', 'assert "TODO" not in open(lib.__file__).read()'),
    ...pythonTest(
      'spawned',
      'import multiprocessing; assert multiprocessing.get_context("spawn").Pool(1).apply(lib.started) == 7',
    ),
    ...pythonTest(
      'linted',
      'import subprocess, sys; assert b"FIXME" not in subprocess.check_output([sys.executable, "-m", "tokenize", "lib.py"])',
    ),
    ...pythonTest('other', 'lib.started()'),
  };
  const check = checker('python -m pytest', files, await newerPython());
  expect(await check('lib.py', 'len("shared")', '0')).toContain('test_shared');
  expect(await check('lib.py', 'len("held")', '0')).toContain('test_held');
  expect(await check('lib.py', 'len("forked")', '0')).toContain('test_forked');
  expect(await check('lib.py', 'len("started")', '0')).toContain('test_spawned');
  expect(await check('lib.py', 'len("read")', 'len("FIXME") - 1')).toContain('test_linted');
  expect(await check('lib.py', 'len("read")', 'len("TODO")')).toContain('test_read');
});

test.concurrent('a program that starts on import reaches every function only if it runs the project', async () => {
  const filesWith = (program) => ({
    '.gitignore': '__pycache__\n',
    'lib.py': LIBRARY,
    'late.py': `import subprocess, sys\nOUTPUT = subprocess.check_output(${program})\n`,
    ...pythonTest('a', 'lib.started()'),
    'test_started.py': 'import late, lib\ndef test_started():\n    assert late.OUTPUT != b"0\\n"\n',
  });
  const [withGit, withOwn] = await Promise.all(
    ['["git", "--version"]', '[sys.executable, "-c", "import lib; print(lib.started())"]'].map(async (program) =>
      checker('python -m pytest', filesWith(program), await newerPython()),
    ),
  );
  expect(await withGit('lib.py', 'len("started")', '0')).toBe(1);
  expect(await withOwn('lib.py', 'len("started")', '0')).toContain('test_started');
});

test.concurrent.each(['python -m pytest', 'python -m unittest'])(
  '%s follows a call into a program, a thread and a file that another test file reads',
  async (command) => {
    const python = (flags, name) =>
      `import subprocess, sys; assert subprocess.check_output([sys.executable, ${flags}"-c", "import sys; sys.path.append('.'); import lib; print(lib.${name}())"]).strip() == b"${name.length}"`;
    const files = {
      '.gitignore': '__pycache__\n*.tmp\n',
      'lib.py': LIBRARY,
      'worker.py':
        'import lib, queue, threading\nanswers = queue.Queue(1)\ndef serve():\n    value = lib.held()\n    while True:\n        answers.put(value)\n',
      ...pythonTest('a_writes', 'open("left.tmp", "w").write(str(lib.read()))'),
      ...pythonTest('b_reads', 'assert open("left.tmp").read() == "4"'),
      ...pythonTest('child', python('', 'started')),
      ...pythonTest('forks', 'os.fork() or os._exit(lib.loaded() - 6); assert os.wait()[1] == 0'),
      ...pythonTest('lacks', 'import subprocess; self.assertRaises(OSError, subprocess.run, ["no-such-program"])'),
      ...pythonTest('plain', 'assert lib.plain() == 5'),
      ...pythonTest('thread', 'import threading; t = threading.Thread(target=lib.forked); t.start(); t.join()'),
      ...pythonTest('unseen', python('"-I", "-S", ', 'shared')),
      ...pythonTest(
        'x_serves',
        'import threading, worker; threading.Thread(target=worker.serve, daemon=True).start(); worker.answers.get()',
      ),
      ...pythonTest('y_served', 'import worker; assert worker.answers.get(timeout=1) == 4'),
    };
    const check = checker(command, files, await newerPython());
    // The test whose program Hive cannot follow runs for every change.
    const ran = { plain: 2, started: 2, forked: 2, loaded: 2, read: 3, held: 3, kept: 2 };
    for (const [name, count] of Object.entries(ran))
      expect([name, await check('lib.py', `len("${name}")`, String(name.length))]).toEqual([name, count]);
    const catchers = { started: 'child', loaded: 'forks', shared: 'unseen', read: 'b_reads', held: 'y_served' };
    for (const [name, catcher] of Object.entries(catchers))
      expect(await check('lib.py', `len("${name}")`, '0')).toContain(`test_${catcher}`);
    expect(await check('lib.py', 'len("kept")', 'await 1')).toContain('fails');
  },
);

test.concurrent('methods of one name are told apart, and of a red file only the red test runs', async () => {
  const method = (name) => `class ${name}:\n    def get(self):\n        return len("${name}")\n`;
  const files = {
    '.gitignore': '__pycache__\n',
    'lib.py': `${method('One')}${method('Other')}FIRST = Other().get()\n`,
    ...pythonTest('one', 'assert lib.One().get() == 3'),
    'test_red.py': 'import lib\ndef test_red():\n    assert False\ndef test_green():\n    assert lib.FIRST == 5\n',
  };
  const check = checker('python -m pytest', files, await newerPython());
  expect(await check('lib.py', 'len("One")', '3')).toBe(2);
  expect(await check('lib.py', 'len("Other")', '0')).toContain('test_green');
});

const ONE_FILE = `import json, os, unittest
import lib

results = []

class First(unittest.TestCase):
    def test_a_plain(self):
        assert lib.plain() == 5
    def test_b_fills(self):
        results.append(lib.kept())
    def test_c_reads(self):
        assert results == [4]
    def test_d_writes(self):
        with open("left.tmp", "w") as out:
            json.dump(lib.read(), out)
    def test_e_opens(self):
        with open("left.tmp") as source:
            assert json.load(source) == 4
    def test_f_twice(self):
        lib.cached(), lib.through_cache()
    def test_g_cached(self):
        assert lib.through_cache() == 6

class Second(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        os.environ["SHARED"] = str(lib.shared())
    def test_a(self):
        pass
    def test_b_shared(self):
        assert os.environ["SHARED"] == "6"
`;

test.concurrent.each(['python -m pytest', 'python -m unittest'])(
  '%s runs single tests of a file, unless one hands something on to the others',
  async (command) => {
    const files = { '.gitignore': '__pycache__\n*.tmp\n', 'lib.py': LIBRARY, 'test_lib.py': ONE_FILE };
    const check = checker(command, files, await newerPython());
    expect(await check('lib.py', 'len("plain")', '5')).toBe(1);
    const catchers = { plain: 'a_plain', kept: 'c_reads', read: 'e_opens', cached: 'g_cached', shared: 'b_shared' };
    for (const [name, catcher] of Object.entries(catchers))
      expect(await check('lib.py', `len("${name}")`, '0')).toContain(`test_${catcher}`);
  },
);

const MODULE = `export function plain() {
  return 1;
}
export const arrow = () => {
  return 2;
};
export class Box {
  constructor() {
    this.value = 3;
  }
  get size() {
    return 4;
  }
}
export const LIMIT = 5;
`;

test.concurrent.each([
  ['node:test', 'node --test', 'node:test'],
  ['vitest', 'vitest run --globals'],
  ['vitest', 'vitest run --globals --pool threads'],
])('%s runs only the files that call a changed function: %s', async (runner, command, from) => {
  const file = (name, condition) => ({
    [`${name}.test.js`]: `import * as lib from './lib.js';
import { readFileSync } from 'node:fs';
${from ? `import { test } from '${from}';` : ''}
test('${name}', () => { if (!(${condition})) throw new Error('wrong'); });\n`,
  });
  const files = {
    '.gitignore': 'node_modules\n',
    'package.json': '{"type":"module"}',
    'lib.js': MODULE,
    ...file('plain', 'lib.plain() === 1'),
    ...file('arrow', 'lib.arrow() === 2'),
    ...file('made', 'new lib.Box().value === 3'),
    ...file('size', 'new lib.Box().size === 4'),
    ...file('text', "lib.LIMIT && !readFileSync('lib.js', 'utf8').includes('TODO')"),
  };
  const check = checker(command, files, await TOOLCHAINS[runner]());
  expect(await check('lib.js', '1', '0 + 1')).toBe(2);
  expect(await check('lib.js', '2', '0 + 2')).toBe(2);
  expect(await check('lib.js', '3', '0 + 3')).toBe(3);
  expect(await check('lib.js', '5', '0 + 5')).toBe(5);
  expect(await check('lib.js', '4', '0')).toContain('fails: size');
  expect(await check('lib.js', '1', '"TODO".length - 3')).toContain('fails: text');
});

test.concurrent('go test runs only the packages that are built from a changed file', async () => {
  const goTest = (name, condition, imports = '') =>
    `package ${name}\n\nimport (\n\t"testing"\n${imports})\n\nfunc Test_${name}(t *testing.T) {\n\tif ${condition} {\n\t\tt.Fail()\n\t}\n}\n`;
  const files = {
    'go.mod': 'module example.com/m\n\ngo 1.21\n',
    'a/a.go': 'package a\n\nfunc Unused() {}\n',
    'a/value.go': 'package a\n\nfunc Value() int {\n\treturn 1\n}\n',
    'a/a_test.go': goTest('a', 'Value() < 0'),
    'b/b_test.go': goTest('b', 'a.Value() < 1', '\t"example.com/m/a"\n'),
    'c/c_test.go': goTest('c', 'text, _ := os.ReadFile("value.json"); len(text) != 1', '\t"os"\n'),
    'c/value.json': '1',
    'd/main.go': 'package main\n\nimport "example.com/m/a"\n\nfunc main() { a.Unused() }\n',
  };
  const check = checker('go test ./...', files, await TOOLCHAINS['go test']());
  expect(await check('a/value.go', '1', '2')).toBe(2);
  expect(await check('a/value.go', '1', '0')).toContain('Test_b');
  expect(await check('a/a.go', 'Unused', 'Gone')).toMatch(/example.com\/m\/d/);
  expect(await check('c/value.json', '1', '12')).toContain('Test_c');
});

test.concurrent("a Go test that no longer compiles is shown with the compiler's words", async () => {
  const filesWith = (name) => ({
    'm.go': `package m\n\nfunc ${name}() {}\n`,
    'm_test.go': `package m\n\nimport "testing"\n\nfunc TestIt(t *testing.T) { ${name}() }\n`,
  });
  const files = { 'go.mod': 'module m\n\ngo 1.21\n', ...filesWith('Old') };
  const project = new Project({ files, config: { checks: undefined }, ...(await TOOLCHAINS['go test']()) });
  project.write(filesWith('New'));
  expect((await project.json('check')).findings[0].message).toContain('undefined: Old');
});

test.concurrent('a failure that a Go test provokes is none, unlike one that TestMain hides', async () => {
  const tests = `package m

import ("os"; "testing")

func TestOuter(t *testing.T) {
	all := func(_, _ string) (bool, error) { return true, nil }
	if testing.RunTests(all, []testing.InternalTest{{Name: "TestInner", F: func(t *testing.T) { Use(t) }}}) { t.Fail() }
}

func Use(t *testing.T) { if Value() > 0 { t.Fail() } }

func TestMain(m *testing.M) { m.Run(); os.Exit(0) }
`;
  const source = 'package m\n\nfunc Value() int {\n\treturn 1\n}\n';
  const files = { 'go.mod': 'module m\n\ngo 1.21\n', 'm.go': source, 'm_test.go': tests };
  const check = checker('go test ./...', files, await TOOLCHAINS['go test']());
  expect(await check('m.go', '1', '2')).toBe(1);
  expect(await check('m.go', '1', '0')).toContain('TestOuter');
});

test.concurrent('a mutant of the package at the root of a Go module meets its own tests first', async () => {
  const toolchain = await TOOLCHAINS['go test']();
  const project = equip(
    new Project({ files: { 'go.mod': 'module example.com/m/v2\n\ngo 1.21\n' }, ...toolchain }),
    toolchain,
  );
  const source = (value) => ({ 'm.go': `package m\n\nfunc Value() int {\n\treturn ${value}\n}\n` });
  project.configure({ checks: { test: 'go test ./...' }, limits: { mutants: 1 } });
  project.write({
    ...source('0x1'),
    'm_test.go': 'package m\n\nimport "testing"\n\nfunc TestOwn(t *testing.T) { if Value() != 1 { t.Fail() } }\n',
    // This fails when confined, so no mutant would be tried if it ran for one.
    'far/far_test.go': `package far\n\nimport ("os"; "testing"; _ "example.com/m/v2")\n\nfunc TestFar(t *testing.T) { if os.WriteFile("${project.outside}/ran", nil, 0o600) != nil { t.Fail() } }\n`,
  });
  project.commit('Two packages');
  project.write(source('1'));
  expect((await project.json('check')).proof.mutants).toMatchObject({ tried: 1, survived: [] });
});

test.each([
  [
    'node:test',
    'node --test test/a.test.js',
    'test/samples/a.js',
    {
      'lint.js': "exports.lint = (path) => require('fs').readFileSync(path, 'utf8').includes('bad');\n",
      'test/a.test.js':
        "require('node:test')('a', () => require('assert').ok(!require('../lint.js').lint('test/samples/a.js')));\n",
    },
  ],
  [
    'pytest',
    'python -m pytest',
    'testing/samples/a.py',
    {
      '.gitignore': '__pycache__\n',
      'lint.py': 'def lint(path):\n    return "bad" in open(path).read()\n',
      'test_a.py': 'from lint import lint\n\ndef test_a():\n    assert not lint("testing/samples/a.py")\n',
    },
  ],
])(
  'under %s, source that the tests give the product to read belongs to the tests',
  async (runner, check, sample, files) => {
    const toolchain = await TOOLCHAINS[runner]();
    const settings = { files: { ...files, [sample]: 'a = 1\n' }, config: { checks: { test: check } } };
    const project = equip(new Project({ ...settings, ...toolchain }), toolchain);
    project.write({ [sample]: 'a = 2\n' });
    expect((await project.json('check')).proof).toMatchObject({
      strength: 'no_code',
      files: [{ path: sample, role: 'test' }],
    });
  },
);

const crate = (folder, value, dependencies = '') => ({
  [`${folder}/Cargo.toml`]: `[package]\nname = "${folder}-crate"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\n${dependencies}`,
  [`${folder}/src/lib.rs`]: `pub const VALUE: i32 = ${value};\n#[test]\nfn own() {}\n`,
  [`${folder}/tests/unit.rs`]: `#[test]\nfn of_${folder}() { assert!(${folder}_crate::VALUE > 0); }\n`,
});
const WORKSPACE = {
  '.gitignore': 'target\nCargo.lock\n',
  'Cargo.toml': '[workspace]\nmembers = ["low", "high", "apart"]\nresolver = "2"\n',
  ...crate('low', 2),
  ...crate('high', 'low_crate::VALUE - 1', 'low-crate = { path = "../low" }'),
  ...crate('apart', 3),
};

test.concurrent('in a Cargo workspace, a change reaches its package and those that depend on it', async () => {
  const check = checker('cargo test --workspace', WORKSPACE, await TOOLCHAINS['cargo test']());
  expect(await check('apart/src/lib.rs', '= 3', '= 4')).toBe(2);
  expect(await check('low/src/lib.rs', '= 2', '= 5')).toBe(4);
  expect(await check('low/src/lib.rs', '= 2', '= 1')).toContain('fails: of_high');
  expect(await check('README.md', '', 'A doctest may read this.')).toBe(6);
});

test.concurrent("a crate's old failure does not refuse a change to another crate's constant", async () => {
  const toolchain = await TOOLCHAINS['cargo test']();
  const files = { ...WORKSPACE, ...crate('apart', 0) };
  const project = equip(new Project({ files, config: { checks: undefined }, ...toolchain }), toolchain);
  project.write(crate('low', 5));
  expect(await project.json('check')).toMatchObject({ status: 'checked', proof: { oldFailures: ['of_apart'] } });
  project.write(crate('apart', -1));
  expect((await project.json('check')).findings[0]).toMatchObject({ file: 'apart/tests/unit.rs' });
});

test.concurrent('in a Maven build, a change reaches its module and those that depend on it', async () => {
  const id = (name) => `<groupId>sample</groupId><artifactId>${name}</artifactId><version>1.0</version>`;
  const module = (name, value, dependencies = '') => ({
    [`${name}/pom.xml`]: `<project><modelVersion>4.0.0</modelVersion><parent>${id('sample')}</parent><artifactId>${name}</artifactId><dependencies>${dependencies}</dependencies></project>`,
    [`${name}/src/main/java/m/${name}.java`]: `package m;\nclass ${name} { static int get() { return ${value}; } }\n`,
    [`${name}/src/test/java/m/${name}Test.java`]: `package m;\npublic class ${name}Test { @org.junit.Test public void holds() { assert ${name}.get() > 0; } }\n`,
  });
  const modules =
    '<packaging>pom</packaging><modules><module>Low</module><module>High</module><module>Apart</module></modules>';
  const files = {
    '.gitignore': 'target\n',
    'pom.xml': maven.files['pom.xml'].replace('<properties>', `${modules}<properties>`),
    ...module('Low', 2),
    ...module('High', 'Low.get() - 1', `<dependency>${id('Low')}</dependency>`),
    ...module('Apart', 3),
  };
  const check = checker('mvn -B -o test', files, await TOOLCHAINS.Maven());
  expect(await check('Low/src/main/java/m/Low.java', '2', '5')).toBe(2);
  expect(await check('Low/src/main/java/m/Low.java', '2', '1')).toContain('HighTest.holds');
});

test.concurrent('a detected Maven command that cannot build a module on either side blames no change', async () => {
  const id = (name) => `<groupId>sample</groupId><artifactId>${name}</artifactId><version>1.0</version>`;
  const pom = (name) =>
    `<project><modelVersion>4.0.0</modelVersion><parent>${id('sample')}</parent><artifactId>${name}</artifactId></project>`;
  const files = {
    '.gitignore': 'target\n',
    'pom.xml': maven.files['pom.xml'].replace(
      '<properties>',
      '<packaging>pom</packaging><modules><module>a</module><module>b</module></modules><properties>',
    ),
    'a/pom.xml': pom('a'),
    'a/src/main/java/A.java': 'class A {}\n',
    'a/src/test/java/ATest.java': 'public class ATest { @org.junit.Test public void holds() {} }\n',
    'b/pom.xml': pom('b'),
    'b/src/main/java/B.java': 'class B extends Packaged {}\n',
  };
  const project = new Project({ files, config: { checks: undefined }, ...(await TOOLCHAINS.Maven()) });
  project.write({ 'a/src/main/java/A.java': 'class A { int a; }\n' });
  expect((await project.json('check')).failure).toMatchObject({
    kind: 'environment',
    message: expect.stringMatching(/B\.java.*--from-ci/s),
  });
  project.write({ 'b/src/main/java/B.java': 'class B extends Packaged { int b; }\n' });
  expect((await project.json('check')).failure.kind).toBe('check_failed');
});

test.concurrent('under Gradle, a mutant meets the test class that is named after its file first', async () => {
  const toolchain = await gradle();
  const project = equip(new Project(toolchain), toolchain);
  const log = join(project.outside, 'log');
  const tests = (name, body) => ({
    [`src/test/java/${name}.java`]: `public class ${name} { @org.junit.Test public void holds() throws Exception { ${body} } }\n`,
  });
  const source = (value) => ({
    'src/main/java/Rate.java': `class Rate {\n  static int get() {\n    return ${value};\n  }\n}\n`,
  });
  const notes = `try (var out = new java.io.FileWriter("${log}", true)) { out.write("" + Rate.get()); }`;
  project.configure({
    checks: { test: 'gradle --offline test' },
    confine: false,
    limits: { mutants: 1, mutationTime: '4m' },
  });
  project.write({
    '.gitignore': 'build\n.gradle\n',
    'settings.gradle': '',
    'build.gradle': `plugins { id 'java' }
repositories { maven { url = uri('${toolchain.repository}') } }
dependencies { testImplementation 'junit:junit:4.13.2' }`,
    ...source('0x2'),
    ...tests('FarTest', notes),
    ...tests('RateTest', 'assert Rate.get() == 2;'),
  });
  project.commit('Two test classes');
  // Java takes the home folder from the system, not from HOME.
  project.env.GRADLE_USER_HOME = `${project.env.HOME}/.gradle`;
  project.write(source('1 + 1'));
  expect((await project.json('check')).proof.mutants).toMatchObject({ tried: 1, survived: [] });
  expect(readFileSync(log, 'utf8')).toMatch(/^2+$/);
});
