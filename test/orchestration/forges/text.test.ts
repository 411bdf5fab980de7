import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findAddress, gitUrlOf } from '../../../src/orchestration/forges/address.ts';
import { introductionOf, joinBody } from '../../../src/orchestration/forges/pull-body.ts';
import { fillTemplate, readTemplate } from '../../../src/orchestration/forges/template.ts';
import { forgeSettings } from '../../../src/services/config/forge-settings.ts';

const root = mkdtempSync(join(tmpdir(), 'forge-'));
const git = (args, input?) => execFileSync('git', args, { cwd: root, input, encoding: 'utf8' }).trim();
git(['init', '-q']);

test.each([
  ['git@github.com:me/app.git', {}, 'github https://github.com me/app git@github.com:up/app.git'],
  [
    'ssh://git@altssh.gitlab.com:443/a/b/app',
    {},
    'gitlab https://gitlab.com a/b/app ssh://git@altssh.gitlab.com:443/up/app.git',
  ],
  ['https://x.test/git/me/app/', { type: 'gitea' }, 'gitea https://x.test/git me/app https://x.test/git/up/app.git'],
  ['https://x.test/a/b/app.git', { type: 'gitlab' }, 'gitlab https://x.test a/b/app https://x.test/up/app.git'],
  [
    'https://x.test/git/a/b/app.git',
    { type: 'gitlab', url: 'https://x.test/git/' },
    'gitlab https://x.test/git a/b/app https://x.test/git/up/app.git',
  ],
])('the remote %s', async (url, settings, expected) => {
  git(['config', 'remote.origin.url', url]);
  const address = await findAddress(root, settings);
  expect([address.type, address.site, address.path, gitUrlOf(address, 'up/app')].join(' ')).toBe(expected);
});

test('a template with a BOM, CRLF and capitals is answered under its headings, and a missing one is named', async () => {
  const text =
    '\uFEFF<!--\r\n## Summary\r\n-->\r\n## Type of change\r\n- [ ] Fix\r\n## What does it do?\r\n**How was it tested?**\r\n';
  const tree = git(
    ['mktree'],
    `100644 blob ${git(['hash-object', '-w', '--stdin'], text)}\tPull_Request_Template.MD\n`,
  );
  const read = (forge) => readTemplate({ project: { root }, address: { type: 'github' }, config: { forge } }, tree);
  expect(fillTemplate(await read({}), 'It costs $& less.')).toBe(
    "<!--\n## Summary\n-->\n## Type of change\n- [ ] Fix\n## What does it do?\n\nIt costs $& less.\n\n**How was it tested?**\n\nSee Hive's report below.\n",
  );
  expect(await read({ template: false })).toBeUndefined();
  await expect(read({ template: 'gone.md' })).rejects.toThrow('has no file gone.md');
});

test.each([
  ['Fixes #\n\nChanges proposed here:\n\n* \n* \n*', 'Fixes #7\n\nChanges proposed here:\n\n* Mend it'],
  ['## Problem\n## Solution\n## ChangeLog', '## Problem\n## Solution\n\nMend it\n\n## ChangeLog'],
  ['<!--\nFixes #\n-->\nRun the tests:\n- [ ] Done', 'Mend it\n\n<!--\nFixes #\n-->\nRun the tests:\n- [ ] Done'],
])('the blanks of the template %j are filled in place', (template, expected) => {
  expect(fillTemplate(template, 'Mend it', 7)).toBe(expected);
});

test("an update keeps what people wrote above Hive's report, also in a body that the release wrote", () => {
  const report = 'Closes #1.\n\n## Hive receipt\n\n- Old';
  const bodies = [report, `Mine.\n\n${report}`, joinBody('Mine.', report), 'Mine.'];
  expect(bodies.map(introductionOf)).toEqual(['', 'Mine.', 'Mine.', 'Mine.']);
});

test('a branch pattern must give each task a valid name of its own', () => {
  const patterns = [
    'team/{issue}-{slug}',
    '{id}',
    'team/{slug}',
    '{id}/{user}',
    'a b/{id}',
    'a..{id}',
    '{id}.lock',
    '-{id}',
  ];
  expect(patterns.filter((branch) => forgeSettings.safeParse({ branch }).success)).toEqual(patterns.slice(0, 2));
});
