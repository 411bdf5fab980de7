import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../../../src/base/store/database.ts';
import { Project } from '../../../support/project.ts';
import { serve } from '../../../support/served.ts';
import { openPage } from './browser.ts';

const RUNS = 10_000;

function copyRun(project, id) {
  const database = new Database(join(project.root, '.git/hive/hive.db'));
  const run = `INSERT INTO runs (id, status, result)
    SELECT ?1, status, json_set(result, '$.id', ?1, '$.title', 'Copy ' || ?1) FROM runs WHERE id = ?2`;
  const events = `INSERT INTO events (run, at, type, key, cost, tokens, data)
    SELECT ?1, at - ?3, type, key, cost, tokens, data FROM events WHERE run = ?2`;
  database.transaction(() => {
    for (let copy = 1; copy < RUNS; copy++) {
      database.run(run, `a${RUNS + copy}`, id);
      database.run(events, `a${RUNS + copy}`, id, (RUNS - copy) * 200_000);
    }
  });
  database.close();
}

async function medianMs(work) {
  const times = [];
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    await work();
    times.push(Math.round(performance.now() - start));
  }
  return times.sort((one, other) => one - other)[2];
}

test('10,000 runs are paged, searched and charted', async () => {
  const project = new Project();
  const { id } = await project.run('--planner', 'ann');
  copyRun(project, id);
  const { client, url, origin } = await serve(project);
  console.log('Median milliseconds:', {
    overview: await medianMs(() => client.overview()),
    lastPage: await medianMs(() => client.listRuns({ cursor: 'a10050' })),
    search: await medianMs(() => client.listRuns({ search: 'clamp' })),
    run: await medianMs(() => client.getRun({ id })),
    cost: await medianMs(() => client.cost()),
    statistics: await medianMs(() => client.statistics()),
  });
  expect((await client.cost()).total.calls).toBe(3 * RUNS);

  const page = await openPage(url.replace('/?', '/runs?'));
  const rows = () => page.locator('.run-row').count();
  await page.getByRole('button', { name: 'Show more' }).click();
  await expect.poll(rows, { timeout: 30_000 }).toBe(100);
  await page.getByLabel('Search runs').pressSequentially('clamp');
  await expect.poll(rows, { timeout: 30_000 }).toBe(1);
  expect(page.url()).toBe(`${origin}/runs?search=clamp`);
  await page.getByRole('link', { name: 'Insights' }).click();
  await page.getByText(`100% (${RUNS} of ${RUNS})`).waitFor();
});
