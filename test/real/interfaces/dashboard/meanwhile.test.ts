// The page is open while the repository, a run or a task changes.

import { expect, test } from 'vitest';
import { INTO, withTasks } from '../../../support/loop.ts';
import { Project } from '../../../support/project.ts';
import { adds, GREEN, MENDS, TASK } from '../../../support/samples.ts';
import { serve } from '../../../support/served.ts';
import { button, dialog, eventually, follow, openPage, press, region, shows, status } from './browser.ts';

const asks = (reason) => ({ say: { status: 'blocked', reason } });

test('no inbox card takes the place of another, and an answer that comes too late is handed back', async () => {
  const { client, end, url } = await serve(new Project({ turns: { executor: [asks('Which?')] } }));
  const start = async (task) => end(await client.startRun({ task }));
  const first = await start('Add one');
  const page = await openPage(url);
  const card = (name) => page.getByRole('article', { name });
  await card('Add one').getByLabel('Your answer').fill('MY-LONG-ANSWER');
  const place = await button(card('Add one'), 'Answer').boundingBox();
  await button(card('Add one'), 'Answer').hover();

  await start('Add two');
  const below = await button(card('Add two'), 'Answer').boundingBox();
  expect(await button(card('Add one'), 'Answer').boundingBox()).toEqual(place);
  await client.cancelRun({ id: first.id });
  await shows(page.getByRole('alert'), 'MY-LONG-ANSWER');
  expect(await button(card('Add two'), 'Answer').boundingBox()).toEqual(below);
});

test('Apply is for the branch that it names, and a rebased branch is not applied twice', async () => {
  const risky = { ...adds('one'), say: { subject: 'Add one', risks: ['BACKFILL-FIRST'] } };
  const project = await withTasks(['one', 'two'], { turns: { builder: [risky, adds('two')] } });
  const [{ url }] = await Promise.all([serve(project), project.hive('loop', '--cycles', '1')]);
  project.write({ 'notes.md': 'Mine.\n' });
  project.commit('Move on');
  const page = await openPage(url);
  await follow(page, 'Review and apply');
  await shows(region(page, 'Add one'), 'BACKFILL-FIRST');
  await press(page, 'Apply');
  await page.getByLabel('Rebase instead of merging').check();
  project.git('switch', '-qc', 'release');
  await press(page, 'Apply to main');
  await shows(page.getByRole('alert'), 'You are on release now');
  project.git('switch', '-q', 'main');
  await press(page, 'Apply to main');
  await shows(page, `Your branch has all of ${INTO}.`);

  const tip = project.git('rev-parse', 'HEAD');
  expect(await project.json('apply', INTO)).toMatchObject({ how: 'already there', tip });
  expect(project.git('rev-parse', 'release')).toBe(project.git('rev-parse', 'main~2'));
});

test('"Check again" keeps its branch, and the search finds a run by any word of its task', async () => {
  const project = new Project({ files: GREEN });
  project.git('switch', '-qc', 'work');
  project.write({ 'src/clamp.js': 'exports.clamp = () => 0;\n' });
  project.commit('Break it');
  project.git('switch', '-q', 'main');
  project.write({ 'notes.md': 'Mine.\n' });
  const [{ url, client }] = await Promise.all([
    serve(project),
    project.hive('check', 'work', '--task', 'Bound it\n\nÜBER all'),
  ]);
  const page = await openPage(url.replace('/?', '/runs?search=über+BOUND&'));
  await follow(page, 'Bound it');
  await press(page, 'Check again');
  await press(page, 'Start check');
  await eventually(async () => (await client.listRuns()).items.map(({ status }) => status)).toEqual([
    'failed',
    'failed',
  ]);
});

test("an edit keeps others' newer changes, and a lost reply adds no second task", async () => {
  const { client, url } = await serve(new Project());
  for (const title of ['One', 'Two']) await client.createTask({ title, body: 'Old' });
  const page = await openPage(url.replace('/?', '/board/t2?'));
  await press(page, 'Edit');
  await page.getByLabel('Details').fill('ABANDONED');
  await page.keyboard.press('Escape');
  await client.editTask({ id: 't2', body: 'NEWER', after: ['t1'] });
  await shows(dialog(page, 'Two'), 'NEWER');
  await press(page, 'Edit');
  await shows(dialog(page, 'Edit t2'), 'ABANDONED');
  await page.getByLabel('Title').fill('Mine');
  await client.editTask({ id: 't2', title: 'THEIRS' });
  await press(page, 'Save');
  await shows(page.getByRole('alert'), 'THEIRS');
  await press(page, 'Save');
  await eventually(() => client.getTask({ id: 't2' })).toMatchObject({ title: 'Mine', body: 'NEWER', after: ['t1'] });

  await page.goto(url.replace('/?', '/board?'));
  await press(page, 'New task');
  await page.keyboard.type('Three');
  const loseReply = (route) =>
    route.request().method() === 'POST' ? route.fetch().then(() => route.abort()) : route.continue();
  await page.route('**/tasks', loseReply);
  await press(page, 'Add task');
  await shows(page.getByRole('alert'), 'The server does not answer');
  await page.unroute('**/tasks');
  await press(page, 'Add task');
  await shows(page, 'just added');
  expect((await client.listTasks()).items).toHaveLength(3);
});

test("a live and a cancelled run show the executor's edits, and an open message outlasts the run", async () => {
  const { client, url } = await serve(new Project({ turns: { executor: [{ ...adds('half'), hang: true }] } }));
  const { id } = await client.startRun({ task: TASK });
  const page = await openPage(url.replace('/?', `/runs/${id}/diff?`));
  await shows(page.locator('tr.add'), 'half');
  await press(page, 'Tell');
  await page.keyboard.type('STILL-HERE');
  await client.cancelRun({ id });
  await shows(dialog(page, 'Follow up'), 'The run has moved on');
  expect(await page.getByLabel('Your message').inputValue()).toBe('STILL-HERE');
  await shows(page, 'unfinished edits were kept');
  await shows(page.locator('tr.add'), 'half');
});

test('an answered task waits its turn although no loop runs', async () => {
  const project = await withTasks(['one'], { turns: { builder: [asks('Which?'), adds('one'), adds('two')] } });
  const [{ client, url }] = await Promise.all([serve(project), project.hive('loop')]);
  await client.createTask({ title: 'two' });
  await client.editTask({ id: 't1', after: ['t2'] });
  const page = await openPage(url);
  await page.getByLabel('Your answer').fill('THAT-ONE');
  await press(page, 'Answer');
  await press(page, 'Resume');
  await shows(page.getByRole('alert'), 't1 waits for t2.');
  await project.hive('loop');
  expect(project.calls('builder').map(({ title, prompt }) => [title, prompt.includes('THAT-ONE')])).toEqual([
    ['one', false],
    ['two', false],
    ['one', true],
  ]);
});

test('a missing key holds the loop, and reaches the server once it is set', async () => {
  const refused = `[ -n "$MY_API_KEY" ] || echo '{"kind": "auth", "error": "401"}' >> "$HIVE_DIAGNOSTICS"`;
  const project = new Project({ turns: { builder: [{ sh: refused }], executor: [{ ...MENDS, sh: refused }] } });
  await project.hive('board', 'add', TASK);
  const [{ url }] = await Promise.all([serve(project), project.hive('loop')]);
  const page = await openPage(url);
  await shows(page, 'The loop starts no other task until');
  await follow(page, /failed Make clamp/i);
  await shows(page, 'run "hive dashboard" there');
  Object.assign(project.env, { MY_API_KEY: 'dummy-key', BROWSER: 'true' });
  await project.hive('dashboard');
  await press(page, 'Follow up');
  await page.keyboard.type('Go on and fix it');
  await press(page, 'Send');
  await status(page, 'verified');
});
