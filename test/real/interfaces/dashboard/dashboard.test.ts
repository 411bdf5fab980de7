import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { CRASHES, MENDED, MENDS, TASK, writes } from '../../../support/samples.ts';
import { serve, WITH_APPROVAL } from '../../../support/served.ts';
import { eventually, follow, openPage, PHONE, press, region, shows, status } from './browser.ts';

const MARKUP = '<script>window.ran = true</script><img src=x onerror="window.ran = true">';

test('a task is added and fails, its fix task shows, and a run is approved and applied', async () => {
  const finding = { message: 'Say what the bounds are.', file: 'src/clamp.js', line: 1 };
  const project = new Project({
    config: { ...WITH_APPROVAL, limits: { retries: 0 } },
    turns: { builder: [CRASHES], reviewer: [{ say: { verdict: 'pass', score: 80, findings: [finding] } }] },
  });
  const page = await openPage((await serve(project)).url);
  await page.getByText('Nothing needs you').waitFor();
  expect(page.url()).not.toContain('token');

  await follow(page, 'Board');
  await press(page, 'New task');
  await page.keyboard.type('Document clamp()');
  await page.keyboard.press('Enter');
  await region(page, 'open').getByText('Document clamp()').waitFor();

  expect((await project.hive('loop', '--cycles', '1')).code).toBe(1);
  await region(page, 'open').getByText('after t2').waitFor();
  await follow(page, /Fix: builder phase failed\s*Document clamp/);
  const dialog = page.getByRole('dialog');
  await dialog.getByText('out of cheese').waitFor();
  await dialog.getByLabel('Comment').fill('Buy cheese.');
  await press(dialog, 'Comment');
  await dialog.locator('.comment', { hasText: 'Buy cheese.' }).waitFor();
  await follow(dialog, 'The run that failed first');
  const failure = region(page, 'The builder, bob, crashed');
  await shows(failure, 'No change was kept');
  await follow(failure, 'Read the log');
  await shows(page.getByRole('log'), 'out of cheese');
  await eventually(async () => (await page.getByRole('log').boundingBox()).y).toBeLessThan(360);

  await follow(page, 'Inbox');
  await press(page, 'New run');
  await page.keyboard.type(TASK);
  await page.getByLabel('Workflow').selectOption('gated');
  await press(page, 'Start run');
  await status(page, 'waiting');
  await follow(page, 'Diff');
  expect(await page.locator('tr.add + tr').innerText()).toContain(finding.message);
  await follow(page, 'Inbox');
  await press(page.getByRole('article', { name: TASK }), 'Approve');
  await page.getByText('Nothing needs you').waitFor();
  await follow(page, TASK);
  await status(page, 'verified');
  await follow(page, 'Receipt');
  await page.reload();
  await region(page, 'Failed before, pass now').getByText('lowers high values').waitFor();
  expect(project.read('src/clamp.js')).not.toBe(MENDED);
  await press(page, 'Apply');
  await press(page, 'Apply to main');
  await page.getByText('On your branch').waitFor();
  expect(project.read('src/clamp.js')).toBe(MENDED);

  await follow(page, 'Insights');
  await region(page, 'Failures by phase and kind').getByText('builder · crash').waitFor();
  await shows(page.locator('.failure'), 'bob');
  await shows(region(page, 'Failures by agent'), 'bob (1 builder · crash)');
  await page.getByText("Each day's figure").press('Enter');
  await shows(region(page, 'Spend by day').locator('.bars'), /\d calls/);
  await region(page, 'Verified at the first attempt').getByText('50% (1 of 2)').waitFor();
});

test("an agent's question is answered on a phone, its log streams, and the page outlives the server", async () => {
  const asks = { say: { status: 'blocked', reason: 'Which bound?' } };
  const ticks = { sh: 'echo first tick; until [ -e "$OUTSIDE/go" ]; do sleep 0.1; done; echo second tick', hang: true };
  const project = new Project({ turns: { executor: [asks, ticks] } });
  const server = await serve(project);
  const page = await openPage(server.url, PHONE);
  await page.getByRole('status').getByText('Live').waitFor();
  await server.stop();
  await page.getByRole('status').getByText('Reconnecting').waitFor();
  const { id } = await project.run();
  await serve(project, ['serve', '--port', server.port]);

  await page.getByText('Which bound?').waitFor();
  await page.getByLabel('Your answer').fill('The upper one.');
  await press(page, 'Answer');
  await page.getByText('Nothing needs you').waitFor();
  await page.goto(`${server.origin}/runs/${id}/logs`);
  await page.locator('[aria-current=step]', { hasText: 'executor' }).waitFor();
  await page
    .getByRole('log')
    .getByText(/The upper one[\s\S]*first tick/)
    .waitFor();
  project.write({ '../go': '' });
  await page
    .getByRole('log')
    .getByText(/first tick\ssecond tick/)
    .waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await press(page, 'Cancel run');
  await press(page, 'Yes, cancel it');
  await status(page, 'cancelled');
});

test('markup from tasks, agents and diffs stays text, and without the token there is no page', async () => {
  const project = new Project({
    turns: {
      planner: [{ say: { summary: MARKUP, steps: [MARKUP] } }],
      executor: [writes({ ...MENDS.write, 'page.html': MARKUP })],
      reviewer: [{ say: { verdict: 'pass', score: 90, findings: [{ message: MARKUP }] } }],
    },
  });
  const { client, end, origin, token } = await serve(project);
  await client.createTask({ title: MARKUP, body: MARKUP, state: 'blocked' });
  const { id } = await end(await client.startRun({ task: MARKUP, workflow: 'planExecuteReview' }));

  const page = await openPage(`${origin}/board`, { ...PHONE, isMobile: true });
  await shows(page, 'needs its token');
  expect(await page.evaluate(() => innerWidth)).toBe(375);
  await page.getByLabel('Or paste the token').fill(token);
  await press(page, 'Open');
  await region(page, 'blocked').waitFor();
  const places = {
    '/': 'article',
    '/board/t1': 'dialog',
    [`/runs/${id}`]: '.finding',
    [`/runs/${id}/plan`]: '.markdown',
    [`/runs/${id}/diff`]: 'tr.add',
    [`/runs/${id}/logs`]: '.log',
  };
  for (const [path, place] of Object.entries(places)) {
    await page.goto(`${origin}${path}`);
    await page.locator(place, { hasText: MARKUP }).first().waitFor();
    expect(await page.locator('main script, main img').count(), path).toBe(0);
    expect(await page.evaluate(() => window.ran), path).toBeUndefined();
  }
});

test('an answer is Markdown that runs and loads nothing, and a paused run says until when', async () => {
  const answer = '| a | b |\n|---|---|\n| `x` | [bad](javascript:window.ran=1) |\n\n![chart](http://127.0.0.1:1/a.png)';
  const project = new Project({
    turns: {
      executor: [{ say: answer }, { diagnostic: { kind: 'rate_limit', error: 'No quota.', retryAfter: 7200 } }],
    },
  });
  const { client, end, url } = await serve(project);
  const { id } = await end(await client.startRun({ task: 'How does clamp() work?', intent: 'research' }));
  const page = await openPage(url.replace('/?', `/runs/${id}?`), { timezoneId: 'Asia/Kathmandu', locale: 'en-GB' });
  await region(page, 'Answer').getByRole('cell', { name: 'bad' }).waitFor();
  expect(await region(page, 'Answer').locator('a, img').allInnerTexts()).toEqual(['chart']);

  const { resumesAt } = await end(await client.startRun({ task: TASK }));
  await follow(page, 'Inbox');
  const time = new Date(resumesAt).toLocaleTimeString('en-GB', { timeZone: 'Asia/Kathmandu', timeStyle: 'short' });
  await shows(page.getByRole('article'), /bob has used up its quota.*add credit/);
  await shows(page.getByRole('article'), new RegExp(`paused until .*${time}`));
  await follow(page.getByRole('article'), TASK);
  await shows(page.locator('.node.waiting'), 'executor');
});

test('the demo shows its sample', async () => {
  const project = new Project();
  project.env.BROWSER = 'true';
  const { url, stop } = await serve(project, ['demo', '--dashboard']);
  const page = await openPage(url);
  // The next wait spans the demo's whole run, and not one step of the page.
  page.setDefaultTimeout(0);
  await follow(page, 'discount');
  await status(page, 'verified');
  await region(page, 'Timeline').getByText('Revision 1').waitFor();
  expect(await stop()).toMatchObject({ code: 0, stderr: expect.stringContaining('are scripted') });
});
