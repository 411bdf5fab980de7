// The application without a browser.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { processesHolding } from '../support/processes.ts';
import { Project } from '../support/project.ts';
import { APPROVES, writes } from '../support/samples.ts';
import { APP, HIDDEN_BUTTON, SHOP } from '../support/shop.ts';

const checks = { test: 'true' };
const ROWS = { 'pages/rows.html': "{{fs.readFileSync(process.env.ROWS, 'utf8')}}" };
const WITH_ROWS = {
  ...APP,
  env: { ROWS: '$HIVE_DATA/rows', ONLY_HOST: '127.0.0.1' },
  seed: 'echo old > "$ROWS"',
  upgrade: 'sh migrate.sh',
};

test('the executor names a page, and a probe calls both sides on the seeded data', async () => {
  const probe = {
    name: 'rows',
    run: `node -e "fetch(process.env.HIVE_APP_URL + '/rows').then((r) => r.text()).then(console.log)"`,
  };
  const project = new Project({
    files: { ...SHOP, ...ROWS, 'migrate.sh': '' },
    config: { checks, app: WITH_ROWS },
    turns: {
      executor: [
        {
          ...writes({ 'migrate.sh': 'echo new >> "$ROWS"' }),
          say: { subject: 'Migrate', pages: ['/rows', '//elsewhere'] },
        },
      ],
      reviewer: [{ say: { probes: [probe] } }, APPROVES],
    },
  });
  const { status, proof, notChecked } = await project.run();
  expect([status, proof.pages.map(({ path, changed, after }) => [path, changed, after])]).toEqual([
    'verified',
    [
      ['/', false, null],
      ['/cart', false, null],
      ['/rows', true, null],
    ],
  ]);
  expect(proof.behaviour).toMatchObject([{ changed: true, difference: expect.stringContaining('+ new') }]);
  expect(notChecked).toContainEqual(expect.stringContaining('only fetched'));
  expect(project.calls('executor')[0].prompt).toMatch(/localhost:(\d+), set HIVE_PORT=\1.*- node server.js/s);
});

test("an app that no longer starts is the change's fault, unless the base fails too", async () => {
  const project = new Project({ files: SHOP, config: { checks, app: APP } });
  project.write({ 'server.js': 'throw new Error("NO-START");' });
  expect((await project.json('check')).failure).toMatchObject({
    kind: 'check_failed',
    message: expect.stringContaining('NO-START'),
  });
  project.commit('Break it');
  project.write(HIDDEN_BUTTON);
  expect(await project.json('check')).toMatchObject({
    status: 'checked',
    notChecked: expect.arrayContaining([expect.stringMatching(/base either.*NO-START/)]),
  });
});

test('without "app", a changed template is said to be unseen, with the lines to add', async () => {
  const project = new Project({ files: { ...SHOP, 'manage.py': '' }, config: { checks } });
  project.write(HIDDEN_BUTTON);
  expect((await project.hive('check')).stdout).toMatch(
    /seen running with pages\/cart.html.*app:\n\s+start: python3 manage.py runserver/s,
  );
});

test('a template that no opened page shows, and a migration that meets no rows, are said to be so', async () => {
  const project = new Project({ files: SHOP, config: { checks, app: { ...APP, seed: 'true', upgrade: 'true' } } });
  const gapOf = ({ attention }, path) => attention.find(({ kind, file }) => kind === 'gap' && file === path).message;
  project.write({ 'pages/other.html': 'New', 'migrations/1.sql': 'select 1;' });
  const unseen = await project.json('check');
  expect(gapOf(unseen, 'pages/other.html')).toContain('on no page that Hive opened');
  expect(unseen.notChecked).toContainEqual(expect.stringContaining('ran on no sample data'));
  project.write(HIDDEN_BUTTON);
  expect(gapOf(await project.json('check'), 'pages/cart.html')).toContain('on the pages that differ');
});

test('a project without checks is unverified, and still shows its pages', async () => {
  const project = new Project({ files: SHOP, config: { checks: {}, app: APP } });
  project.write(HIDDEN_BUTTON);
  const { status, proof } = await project.json('check');
  expect([status, proof.pages.map(({ changed }) => changed)]).toEqual(['unverified', [false, true]]);
});

test('a preview runs on upgraded data, and a kill leaves nothing of it', async () => {
  const project = new Project({
    files: { ...SHOP, ...ROWS, 'migrate.sh': '' },
    config: { checks, app: { ...WITH_ROWS, paths: ['pages/**'] }, services: { queue: { start: 'node server.js' } } },
    turns: { executor: [writes({ 'migrate.sh': 'echo new >> "$ROWS"' })] },
  });
  expect((await project.run()).proof.pages).toBeUndefined();
  const { child, output, ended } = project.start(['preview']);
  const url = await eventually(() => output.stdout.match(/http\S+/)[0]);
  expect(await (await fetch(`${url}/rows`)).text()).toBe('old\nnew\n');
  child.kill('SIGKILL');
  await ended;
  await eventually(async () => expect(await processesHolding(project.outside)).toEqual([]));
});

test("sample data is not put into a database of the user's", async () => {
  const app = { ...APP, seed: 'echo "$DATABASE_URL" >> "$HOME/seeded"' };
  const project = new Project({ files: { ...SHOP, '.gitignore': '.env\n' }, config: { checks, app, copy: ['.env'] } });
  project.write({ '.env': 'DATABASE_URL=postgres://127.0.0.1:9/mine\n', 'pages/new.html': 'New' });
  const seeded = join(project.env.HOME, 'seeded');
  const { notChecked } = await project.json('check');
  expect([notChecked.join(), existsSync(seeded)]).toEqual([expect.stringContaining('DATABASE_URL leads to'), false]);

  project.configure({ checks, app: { ...app, env: { DATABASE_URL: 'sample' } }, copy: ['.env'] });
  project.commit('Name another database');
  project.write({ 'pages/new.html': 'Newer' });
  await project.json('check');
  expect(readFileSync(seeded, 'utf8')).toBe('sample\n');
});
