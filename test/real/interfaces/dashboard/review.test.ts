import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import {
  APPROVES,
  adds,
  GREEN,
  GUARDED,
  HANGS,
  MENDED,
  MENDS,
  SWAPPED,
  TASK,
  TESTS,
  writes,
} from '../../../support/samples.ts';
import { serve } from '../../../support/served.ts';
import {
  button,
  dialog,
  eventually,
  follow,
  holdUpdates,
  openPage,
  PHONE,
  press,
  region,
  shows,
  status,
} from './browser.ts';
import { FILES, FIRST_ATTEMPT, OBJECTS, REVISION } from './wide-change.ts';

const file = (page, path) => page.getByRole('group', { name: path, exact: true });
const PICTURE = { name: 'shot.png', mimeType: 'image/png', buffer: Buffer.from('PICTURE') };

test('a change of 40 files is read on a phone, commented on, followed up and applied', async () => {
  const looks = { ...adds('extra'), sh: 'cp .hive-attachments/shot.png src/shot.txt' };
  const project = new Project({
    files: FILES,
    turns: { executor: [FIRST_ATTEMPT, REVISION, looks], reviewer: [OBJECTS, APPROVES] },
  });
  const [{ id }, { url }] = await Promise.all([project.run(), serve(project)]);
  const page = await openPage(url.replace('/?', `/runs/${id}?`), PHONE);

  await follow(region(page, 'Timeline'), /^src\/parts\/part-42.js:6$/);
  await shows(page.locator('tr[aria-current] + tr'), 'Six became sixty.');
  await eventually(async () => (await page.locator('tr[aria-current]').boundingBox()).y).toSatisfy(
    (y) => y > 0 && y < 700,
  );
  expect(await button(page, 'First attempt').getAttribute('aria-pressed')).toBe('true');
  expect(await button(page, 'Apply').count()).toBe(0);
  const under = (path, code) => file(page, path).locator(`tr:has-text("${code}") + tr`);
  await shows(under('src/long.js', 'long160 ='), 'This one depends on line 100.');
  await shows(under('src/untouched.js', 'same25 ='), 'This caller was forgotten.');

  const list = page.locator('.files');
  expect(await list.locator('summary').innerText()).toMatch(/40 files changed\s+\+38 −36/);
  const listed = (await list.locator('li').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '));
  const labelled = ['logo.png new binary', 'run.sh now executable', 'src/old-name.js → src/new-name.js renamed'];
  expect(listed).toEqual(
    expect.arrayContaining([...labelled, 'src/gone.js deleted +0 −1', 'docs/größe "1".md new +3 −0']),
  );
  const long = file(page, 'src/long.js');
  await button(long, 'Show more lines').first().click();
  await shows(long, 'exports.long77 = 77;');
  await press(long, 'Show 76 hidden lines');
  await shows(long, 'exports.long1 = 1;');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

  await press(page, 'Revision 1');
  await press(page, 'Since: First attempt');
  await shows(list, '1 file changed');
  expect(await page.locator('tr.del').innerText()).toContain('= 1000;');
  await press(long, 'Comment on removed line 100');
  await page.keyboard.type('ON-1000');
  await press(page, 'The whole change');
  await shows(list, '40 files changed');
  expect(await page.getByText('ON-1000').count()).toBe(0);
  await press(page, 'Since: First attempt');
  await press(long, 'Edit');
  await press(long, 'Discard');
  await press(long, 'Comment on line 100');
  await page.keyboard.type('Why 101?\nMake it 100.');
  await page.reload();
  await shows(page, '1 comment not sent yet');
  await press(page, 'Send comments');
  await page.getByLabel('Attach files').setInputFiles(PICTURE);
  await button(page, 'Remove shot.png').waitFor();
  await page.reload();
  await press(page, 'Send comments');
  await button(page, 'Remove shot.png').waitFor();
  await press(page, 'Send');
  await region(page, 'Thread').waitFor();
  await status(page, 'verified');
  expect(project.calls('executor')[2].prompt).toContain(
    'src/long.js:100\n> exports.long100 = 101;\nWhy 101?\nMake it 100.',
  );
  await follow(page, 'Diff');
  await press(page, 'This follow-up only');
  await shows(list, '2 files changed');

  await press(page, 'Apply');
  await shows(dialog(page, 'Apply'), '42 files changed');
  await shows(page.getByRole('list', { name: 'Commits' }), /clamp/);
  project.write({ 'src/clamp.js': '// Mine.\n' });
  project.commit('Get in the way');
  await press(page, 'Apply to main');
  await shows(page.getByRole('alert'), /Not applied, and nothing changed/);
  await shows(page.getByRole('alert'), 'src/clamp.js');
  project.git('revert', '--no-edit', 'HEAD');
  await page.getByLabel('Rebase instead of merging').check();
  await press(page, 'Apply to main');
  await shows(page, 'On your branch');
  expect([project.read('src/clamp.js'), project.read('src/shot.txt')]).toEqual([MENDED, 'PICTURE']);

  await follow(region(page, 'Thread'), TASK);
  await shows(page, 'This run was followed up');
  await shows(page, 'Your branch has its follow-up');
  expect(await button(page, 'Apply').count()).toBe(0);
});

test('a plan is edited, and an approval is for the candidate on screen', async () => {
  const commented = (word) => writes({ 'src/clamp.js': `// ${word}\n${MENDED}` });
  const project = new Project({
    config: { workflows: { gated: ['executor', 'tester', 'reviewer', 'approval'] }, limits: { revisions: 2 } },
    turns: { executor: [MENDS, commented('Second'), commented('Third')] },
  });
  const { client, end, url } = await serve(project);
  const page = await openPage(url);
  await press(page, 'New run');
  await page.keyboard.type(TASK);
  await page.getByLabel('Workflow').selectOption('gated');
  await page.getByLabel('Let me approve a plan first').check();
  await press(page, 'Start run');
  await shows(region(page, 'Plan to approve'), 'Wrap it in Math.min');
  expect(await page.locator('.node.waiting').count()).toBe(1);
  await press(page, 'Edit the plan');
  await page.getByLabel('Note for the agents').fill('MY-NOTE');
  await page.getByLabel('Plan', { exact: true }).fill('Use:\n\n```yaml\n- MY-WAY\n```');
  await page.reload();
  await press(page, 'Approve this plan');
  await follow(region(page, 'Approval'), 'See the change');
  expect(project.calls('executor')[0].prompt).toMatch(/Use:\n\n```yaml\n- MY-WAY\n```.*MY-NOTE/s);
  await file(page, 'src/clamp.js').waitFor();

  const release = await holdUpdates(page);
  const [{ id }] = (await client.listRuns()).items;
  await end(await client.rejectRun({ id, note: 'From elsewhere.' }));
  const [refusal] = await Promise.all([page.waitForResponse(/approve$/), press(page, 'Approve')]);
  expect([refusal.status(), (await refusal.json()).error]).toEqual([422, expect.stringContaining('has moved on')]);
  release();
  await shows(page.getByRole('alert'), /Not sent.*has moved on/);
  await press(page, 'Dismiss');
  await shows(page, /The diff below is of First attempt, but what waits is Revision 1/);
  expect(await button(page, 'Approve').count()).toBe(0);

  await follow(page, 'See the change');
  await shows(page, 'only once more');
  await press(page, 'Comment on line 1');
  await page.keyboard.type('Not this word.');
  await press(page, 'Save comment');
  await press(page, 'Send comments');
  await press(dialog(page, 'Send it back'), 'Send');
  await shows(page, /what waits is Revision 2/);
  expect(project.calls('executor')[2].prompt).toContain('> // Second\nNot this word.');
  await follow(page, 'See the change');
  await shows(file(page, 'src/clamp.js'), 'Third');
  await press(page, 'Comment on line 1');
  await page.keyboard.type('Nor this one.');
  await press(page, 'Save comment');
  await follow(page, 'Inbox');
  await shows(page, 'a rejection now ends this work as failed');
  await page.getByLabel('Note for the agents').fill('No.');
  await press(page, 'Reject');
  await follow(page, /failed Make clamp/i);
  await shows(page, /A person said no: No\.[\s\S]*Nor this one/);
});

test("each agent of a race gets its own answer, and the winner's work is named", async () => {
  const asks = (reason) => ({ say: { status: 'blocked', reason } });
  const project = new Project({
    config: { roles: { executor: ['bob', 'di'] } },
    turns: {
      bob: [asks('May I?'), asks('Which **bound**?'), HANGS],
      di: [{ ...adds('draft'), ...asks('Which file?') }, MENDS],
    },
  });
  const [{ url }] = await Promise.all([serve(project), project.run('--workflow', 'race')]);
  const page = await openPage(url);
  await page.getByLabel('Your answer to bob').fill('Yes.');
  await press(page, 'Answer');
  await page.locator('.markdown strong', { hasText: 'bound' }).waitFor();
  expect(project.calls().filter(({ name }) => name === 'di')).toHaveLength(1);
  await page.getByLabel('Your answer to bob').fill('FOR-BOB');
  await page.getByLabel('Your answer to di').fill('FOR-DI\nin two lines');
  await press(page, 'Answer');
  await follow(page, /verified Make clamp/i);
  const promptOf = (agent) => project.calls().findLast(({ name }) => name === agent).prompt;
  expect(promptOf('bob')).toContain('Asked "Which **bound**?", the user says: FOR-BOB');
  expect(promptOf('di')).toMatch(/Asked "Which file\?", the user says: FOR-DI\s+in two lines/);
  expect([promptOf('bob').includes('FOR-DI'), promptOf('di').includes('FOR-BOB')]).toEqual([false, false]);

  await follow(page, 'Receipt');
  await shows(region(page, 'Made by'), 'executor: di');
  expect(await region(page, 'Made by').innerText()).not.toContain('bob');
  await follow(page, 'Diff');
  await page.getByRole('button', { name: /^di \(winner\) · First attempt/, pressed: true }).waitFor();
  await follow(page, 'Logs');
  await page.getByRole('heading', { name: 'di (winner) · First attempt' }).waitFor();
  await shows(page.getByRole('log'), /verdict/);
  await project.hive('clean');
  await page.reload();
  await shows(page.getByRole('log'), 'This log was cleaned');
});

test('a run is told, paused, cancelled and run again', async () => {
  const project = new Project({ turns: { executor: [HANGS] } });
  const { client, url } = await serve(project);
  const { id } = await client.startRun({ task: TASK, reviewer: ['di'] });
  const page = await openPage(url.replace('/?', `/runs/${id}?`));
  await eventually(() => project.calls().length).toBe(1);
  await press(page, 'Tell');
  await page.keyboard.type('MIND-ZERO');
  await page.getByLabel('Break into the step now').check();
  await press(page, 'Send');
  await eventually(() => project.calls()[1]?.prompt).toContain('MIND-ZERO');
  await press(page, 'Pause');
  await region(page, 'Paused').waitFor();

  await press(page, 'Cancel run');
  await press(page, 'Keep it');
  expect((await client.getRun({ id })).status).toBe('waiting');
  await press(page, 'Cancel run');
  await press(page, 'Yes, cancel it');
  await status(page, 'cancelled');

  project.play({});
  await press(page, 'Run again');
  await press(page, 'Start run');
  await status(page, 'verified');
  expect(project.calls().at(-1)).toMatchObject({ name: 'di', title: TASK });
});

test("a reviewed check is started, shows the old test's failure, and is approved", async () => {
  const project = new Project({ files: GREEN });
  project.write({
    'src/clamp.js': MENDED.replace('high);', 'high - 1);'),
    'test/clamp.test.js': TESTS.replace('10), 10)', '10), 9)'),
  });
  const page = await openPage((await serve(project)).url);
  await press(page, 'Check a change');
  await page.getByLabel('Commit or branch').fill('nowhere');
  await press(page, 'Start check');
  await shows(page.getByRole('alert'), '"nowhere" is not a commit.');
  expect(await page.getByRole('alert').innerText()).not.toContain('--base');
  await page.getByLabel('Commit or branch').fill('');
  await page.getByLabel('Have it reviewed').check();
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await press(page, 'Start check');
  await status(page, 'failed');
  await follow(page, 'test/clamp.test.js');
  await shows(file(page, 'test/clamp.test.js').getByRole('note'), 'lowers high values');
  await press(page, 'Approve 1 file and check again');
  await status(page, 'verified');
  await shows(page, 'It passed the checks and the review, with 1 approved test change');
  await press(page, 'Apply');
  await press(page, 'Apply to main');
  await shows(page, 'On your branch');
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a gap is marked at its line in the diff, and closed in one step', async () => {
  const project = new Project({
    config: { limits: { mutants: 5 } },
    turns: { executor: [GUARDED, writes({ [SWAPPED.path]: SWAPPED.content })] },
  });
  const [{ id }, { url }] = await Promise.all([project.run(), serve(project)]);
  const page = await openPage(url.replace('/?', `/runs/${id}?`));
  await shows(region(page, 'Gaps in the tests'), 'src/clamp.js:3');
  await follow(page, /^Diff/);
  await shows(file(page, 'src/clamp.js').locator('tr.gap:has-text("RangeError") + tr'), 'No test runs this line.');
  await press(page, 'Close the gaps');
  await eventually(() => project.calls('executor')[1]?.prompt).toContain('src/clamp.js:3');
});

test('of two approvals only one waits, and a finding in a deleted file stands at its line', async () => {
  const finding = { message: 'Somebody may need two.', file: 'notes.txt', line: 2 };
  const project = new Project({
    files: { 'notes.txt': 'one\ntwo\nthree\n' },
    config: { testChanges: 'person', workflows: { gated: ['executor', 'tester', 'reviewer', 'approval'] } },
    turns: {
      executor: [{ ...MENDS, sh: 'rm notes.txt' }],
      reviewer: [{ say: { verdict: 'pass', score: 80, findings: [finding] } }],
    },
  });
  const [{ id }, { url }] = await Promise.all([project.run('--workflow', 'gated'), serve(project)]);
  const page = await openPage(url.replace('/?', `/runs/${id}?`));
  await follow(region(page, 'Timeline'), 'notes.txt:2');
  await shows(page.locator('tr[aria-current]:has-text("two") + tr'), finding.message);
  expect(await page.locator('.node.waiting').count()).toBe(1);
  await shows(page.locator('.node.pending'), 'if tests change');
  await press(page, 'Approve');
  await shows(page.locator('.node.pending'), 'not needed');
});
