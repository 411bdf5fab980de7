import { expect, onTestFinished, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { adds, CRASHES, GREEN, TESTS, writes } from '../../../support/samples.ts';
import { serve } from '../../../support/served.ts';
import { button, dialog, follow, openPage, PHONE, press, region, shows } from './browser.ts';

const focused = (page) => page.evaluate(() => document.activeElement.textContent.trim());

test('tasks are added once, found, edited and closed, and a form loses nothing', async () => {
  const project = new Project();
  const server = await serve(project);
  const { client, url, origin } = server;
  for (let number = 1; number <= 21; number++) await client.createTask({ title: `Chore ${number}` });
  await client.editTask({ id: 't21', body: 'ÜBER all' });
  const page = await openPage(url.replace('/?', '/board?'), PHONE);
  await page.goto(`${origin}/board?token=wrong`);

  await press(page, 'New task');
  await page.keyboard.type('   ');
  await press(page, 'Add task');
  await page.locator('input[name=title]:invalid').waitFor();
  await page.keyboard.type('Add pirce list');
  await page.getByLabel('t21 Chore 21').check();
  await page.keyboard.press('Escape');
  await expect.poll(() => focused(page)).toBe('New task');
  await page.keyboard.press('Enter');
  expect(await page.getByLabel('Title').inputValue()).toBe('Add pirce list');

  await server.stop();
  await press(page, 'Add task');
  await shows(page.getByRole('alert'), 'The server does not answer.');
  await serve(project, ['serve', '--port', server.port]);
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await button(page, 'Add task').dblclick();
  await shows(region(page, 'open').getByRole('link').first(), 'Add pirce list');
  expect((await client.listTasks({ search: 'pirce' })).items).toMatchObject([{ id: 't22', after: ['t21'] }]);

  await page.goto(`${origin}/board/t22`);
  await press(page, 'Edit');
  await page.getByLabel('Title').fill('Add price list');
  await page.getByLabel('Details').fill('In **cents**.');
  await page.getByLabel('Priority').selectOption('high');
  await page.getByLabel('t21 Chore 21').uncheck();
  await page.getByLabel('Filter the tasks').fill('chore 20');
  await page.getByLabel('t20 Chore 20').check();
  await press(page, 'Save');
  await dialog(page, 'Add price list').locator('strong', { hasText: 'cents' }).waitFor();
  expect(await client.getTask({ id: 't22' })).toMatchObject({ priority: 'high', after: ['t20'] });
  await page.getByLabel('Comment').fill('One\ntwo');
  await page.keyboard.press('Control+Enter');
  await page.locator('.comment').waitFor();
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Comment');

  await follow(page.getByRole('dialog'), 't20 Chore 20');
  await press(dialog(page, 'Chore 20'), 'Edit');
  await page.getByLabel('t22 Add price list').check();
  await press(page, 'Save');
  await shows(page.getByRole('alert'), 't20 cannot wait for t22, which waits for it.');
  await page.keyboard.press('Escape');
  await press(page, 'Close task');
  await shows(dialog(page, 'Close t20?'), 't22 Add price list');
  await press(page, 'Yes, close it');
  await button(page, 'Reopen').waitFor();
  await page.keyboard.press('Escape');
  await region(page, 'closed').getByRole('link').press('Enter');
  await button(page, 'Reopen').waitFor();
  await page.keyboard.press('Enter');
  expect([await focused(page), await page.getByRole('dialog').count()]).toEqual(['Chore 20', 1]);
  await page.keyboard.press('Escape');

  await page.getByLabel('Search tasks').fill('über');
  await expect.poll(() => page.locator('.task strong').allInnerTexts(), { timeout: 30_000 }).toEqual(['Chore 21']);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("a running loop's blocked tasks take what they need, and its branch is applied as it was seen", async () => {
  const fewer = TESTS.replace(/^test\('lowers.*\n/m, '');
  const project = new Project({
    files: GREEN,
    config: { testChanges: 'person', limits: { retries: 0, attempts: 1 } },
    turns: {
      'builder:Drop a test': [writes({ 'test/clamp.test.js': fewer })],
      'builder:Add prices': [{ say: { status: 'blocked', reason: 'Which currency?' } }, adds('prices')],
      builder: [CRASHES, CRASHES, adds('cheese')],
    },
  });
  const { client, url, origin } = await serve(project);
  const page = await openPage(url);
  const loop = project.start(['loop', '--watch']);
  onTestFinished(() => {
    loop.child.kill();
    return loop.ended;
  });
  await client.createTask({ title: 'Drop a test' });
  await shows(page.getByRole('article').getByRole('note'), 'lowers high values');
  expect(await page.getByRole('article').count()).toBe(1);
  await press(page, 'Approve');
  await shows(page, 'has 1 commit that your branch lacks');

  await client.createTask({ title: 'Add prices' });
  await follow(page, 'Board');
  await follow(region(page, 'blocked'), /Add prices.*Needs an answer/);
  await shows(page.getByRole('dialog'), 'Which currency?');
  await page.getByLabel('Your answer').fill('IN-EUROS');
  // The answer goes to the task, so that the loop and not the server goes on with it.
  await Promise.all([page.waitForResponse(/tasks\/t2\/answer/), press(page, 'Answer')]);
  await page.getByRole('dialog').locator('.status', { hasText: 'done' }).waitFor();
  expect(project.calls('builder').at(-1).prompt).toContain('IN-EUROS');

  await client.createTask({ title: 'Add cheese' });
  await page.goto(origin);
  await shows(page.getByRole('article'), 'Hive gave up');
  const branch = await openPage(url);
  await follow(branch, 'Review and apply');
  await shows(branch, '2 files changed');
  await press(branch, 'Apply');
  await button(branch, 'Apply to main').waitFor();
  await page.getByLabel('A hint for the next attempt').fill('BUY-CHEESE');
  await press(page, 'Try again');
  await shows(branch, 'The branch has moved');
  expect(project.calls('builder').at(-1).prompt).toContain('BUY-CHEESE');
  expect(await page.evaluate(() => document.activeElement.tagName)).not.toBe('BODY');

  await press(branch, 'Apply to main');
  await shows(branch.getByRole('alert'), 'not the commit that you saw');
  await branch.keyboard.press('Escape');
  await press(branch, 'Apply');
  await shows(dialog(branch, 'Apply'), 'It has moved');
  await branch.keyboard.press('Escape');
  await press(branch, 'Show it as it is now');
  await press(branch, 'Apply');
  await press(branch, 'Apply to main');
  await shows(branch, 'Your branch has all of hive/integration.');
  expect([project.read('test/clamp.test.js'), project.read('src/cheese.js')]).toEqual([fewer, expect.any(String)]);
  expect(loop.child.exitCode).toBeNull();
});
