// Code that the tests run in a browser, where Hive cannot follow it.
import { expect, test } from 'vitest';
import which from 'which';
import { hostEnvironment } from '../../../../support/host.ts';
import { Project } from '../../../../support/project.ts';

const CODE = 'function total() {\n  return 1 + 1;\n}\ndocument.title = total();\n';
const pageTest = (title) => `const { execFileSync } = require('node:child_process');
require('node:test')('title', () => {
  const flags = ['--headless', '--no-sandbox', '--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'];
  const page = execFileSync(process.env.CHROMIUM, [...flags, '--dump-dom', 'file://' + process.cwd() + '/index.html']);
  require('node:assert').match(String(page), /<title>${title}</);
});
require('node:test')('other', () => {});
`;

function check(title) {
  const project = new Project({
    files: {
      'package.json': '{}',
      'index.html': '<script src="page.js"></script>',
      'page.js': CODE,
      'test/page.js': pageTest(title),
    },
    config: { checks: { test: 'node --test' }, limits: { mutants: 0 } },
    // Debian's launcher is a script.
    tools: ['id', 'stat'],
    env: { CHROMIUM: which.sync('chromium', { path: hostEnvironment.PATH }) },
  });
  project.write({ 'page.js': CODE.replace('1 + 1', '2') });
  return project.json('check');
}

test('its lines are unmeasured, and not unrun', async () => {
  expect(await check(2)).toMatchObject({ status: 'checked', proof: { lines: null, strength: 'unknown' } });
});

test('a test that failed before is not excused, since it may run the change', async () => {
  expect((await check(3)).failure).toMatchObject({ kind: 'check_failed', message: expect.stringContaining('title') });
});
