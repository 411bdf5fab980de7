// Generated projects. Each module has one test file, whose tests together keep a core busy for a second.
// They spin by the clock, since a shared machine's speed varies more than what is being measured.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { here, scratch } from './support.mjs';

export const modules = (count) => Array.from({ length: count }, (_, n) => n);

function linked(name, tools) {
  mkdirSync(scratch(name), { recursive: true });
  for (const tool of tools.filter((each) => !existsSync(join(scratch(name), each))))
    symlinkSync(which.sync(tool), join(scratch(name), tool));
  return scratch(name);
}

function pythonFolder() {
  const venv = here('../.tools/bench-pytest');
  if (!existsSync(`${venv}/bin/reprove`)) {
    execFileSync('python3', ['-m', 'venv', venv]);
    execFileSync(`${venv}/bin/pip`, ['install', '--quiet', 'pytest==8.4.2', 'pytest-testmon==2.1.3', 'reprove==0.1.3']);
  }
  return `${venv}/bin`;
}

function vitestFolder() {
  const prefix = here('../.tools/bench-vitest');
  if (!existsSync(prefix)) execFileSync('npm', ['install', '--prefix', prefix, 'vitest@4.1.12']);
  return `${prefix}/node_modules/.bin`;
}

/** `source` gives a module whose `limit` cuts a number off at `most`. `test` gives a test of it that also does some work. */
export const PROJECTS = {
  node: {
    check: 'npm test',
    folders: () => [linked('npm', ['npm'])],
    files: { 'package.json': '{ "scripts": { "test": "node --test" } }\n', '.npmrc': 'update-notifier=false\n' },
    source: (n, most) => [`src/m${n}.js`, `exports.limit = (n) => {\n  return Math.min(n, ${most});\n};\n`],
    header: (n) => [
      `test/m${n}.test.js`,
      `const assert = require('node:assert');\nconst { test } = require('node:test');\nconst { limit } = require('../src/m${n}.js');\n`,
    ],
    test: (name, given, expected) => `
test('${name}', () => {
  for (const end = Date.now() + 250; Date.now() < end; );
  assert.equal(limit(${given}), ${expected});
});
`,
  },
  python: {
    check: 'python -m pytest',
    folders: () => [pythonFolder()],
    files: { '.gitignore': '__pycache__\n.pytest_cache\n.coverage\n.testmondata*\n', 'sample/__init__.py': '' },
    source: (n, most) => [`sample/m${n}.py`, `def limit(n):\n    return min(n, ${most})\n`],
    header: (n) => [`tests/test_m${n}.py`, `import time\n\nfrom sample.m${n} import limit\n`],
    test: (name, given, expected) => `

def test_${name}():
    end = time.monotonic() + 0.25
    while time.monotonic() < end:
        pass
    assert limit(${given}) == ${expected}
`,
  },
  rust: {
    check: 'cargo test',
    folders: () => [
      `${execFileSync('rustc', ['--print', 'sysroot']).toString().trim()}/bin`,
      linked('cc', ['cc', 'ld']),
    ],
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': modules(20)
        .map((n) => `pub mod m${n};\n`)
        .join(''),
    },
    source: (n, most) => [`src/m${n}.rs`, `pub fn limit(n: i32) -> i32 {\n    n.min(${most})\n}\n`],
    header: (n) => [`tests/m${n}.rs`, `use sample::m${n}::limit;\n`],
    test: (name, given, expected) => `
#[test]
fn ${name}() {
    let start = std::time::Instant::now();
    while start.elapsed().as_millis() < 250 {}
    assert_eq!(limit(${given}), ${expected});
}
`,
  },
};

/** Has a selection of its own to compare with. */
export const VITEST = {
  ...PROJECTS.node,
  check: 'vitest run --globals',
  folders: () => [vitestFolder()],
  files: { 'package.json': '{ "type": "module" }\n', '.gitignore': 'node_modules\n' },
  source: (n, most) => [`src/m${n}.js`, `export const limit = (n) => {\n  return Math.min(n, ${most});\n};\n`],
  header: (n) => [
    `test/m${n}.test.js`,
    `import assert from 'node:assert';\nimport { limit } from '../src/m${n}.js';\n`,
  ],
};
