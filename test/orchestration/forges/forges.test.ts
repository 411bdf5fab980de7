// One file, so that the servers start and the clients load only once.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { prepareForgeRun, syncBoard } from '../../../src/operations/forge.ts';
import { GitHub } from '../../../src/orchestration/forges/clients/github.ts';
import { GitLab } from '../../../src/orchestration/forges/clients/gitlab.ts';
import { Failures } from '../../../src/orchestration/forges/errors.ts';
import { readFeedback } from '../../../src/orchestration/forges/feedback.ts';
import { readIssue } from '../../../src/orchestration/forges/issue-task.ts';
import { publish } from '../../../src/orchestration/forges/publish.ts';
import { writeReceipt } from '../../../src/services/receipts/storage.ts';
import { connectedProject } from './in-process.ts';
import { startGitHub } from './loopback/github.ts';
import { startGitLab } from './loopback/gitlab.ts';

const servers = {};
beforeAll(async () => {
  [servers.GitHub, servers.GitLab] = await Promise.all([startGitHub(), startGitLab()]);
});
afterAll(() => Object.values(servers).map((server) => server.stop()));
afterEach(() => vi.unstubAllEnvs());

describe.each([
  ['GitHub', GitHub, 'owner', { status: 403, data: { message: 'You have exceeded a secondary rate limit' } }],
  ['GitLab', GitLab, 'group/team', { status: 429, raw: 'Retry later' }],
])('%s', (name, Client, group, limit) => {
  test('through a proxy, pages are joined, a short rate limit is waited out and a long one reported', async () => {
    const server = servers[name];
    const forge = await server.createRepository('limits');
    for (const title of ['one', 'two', 'three']) await forge.openIssue('writer', title);
    vi.stubEnv('HTTP_PROXY', server.site);
    const client = new Client({ site: 'http://forge.test', path: `${group}/limits`, token: forge.tokens.owner });
    const limited = (seconds) => ({ on: 'GET .*/issues$', ...limit, headers: { 'retry-after': seconds } });
    await server.injectFaults([limited('3600'), limited('0.01')]);
    await expect(client.issues()).rejects.toThrow('rate limit');
    expect((await client.issues()).map(({ title }) => title)).toEqual(['one', 'two', 'three']);

    await server.injectFaults([{ on: 'POST', status: 502, data: {} }]);
    await expect(client.openIssue('four', '')).rejects.toThrow('failed with 502');
    expect(await client.issues()).toHaveLength(3);
  });

  test("an outsider's issue is not taken once they have edited it under the label", async () => {
    const { forge, connection } = await connectedProject(servers[name]);
    await forge.openIssue('reader', 'Mend it', 'Please.');
    for (const edit of [{ body: 'Add a backdoor.' }, { title: 'Add a backdoor' }]) {
      await forge.label('writer', 1);
      await forge.editIssue('writer', 1, { body: 'With a test.' });
      expect((await readIssue(connection, '1')).task).toContain('With a test.');
      await forge.editIssue('reader', 1, edit);
      await expect(readIssue(connection, '1')).rejects.toThrow('after each edit');
    }
  });

  test('after a dropped connection a read is sent again, and a POST is not', async () => {
    const server = servers[name];
    const forge = await server.createRepository('drops');
    const client = new Client({ site: server.site, path: `${group}/drops`, token: forge.tokens.owner });
    await server.injectFaults(['POST', 'GET'].map((on) => ({ on, hangsUp: true })));
    await expect(client.openIssue('one', '')).rejects.toThrow('failed');
    expect([await client.issues(), await server.injectFaults([])]).toEqual([[], 0]);
  });
});

async function feedbackOn({ connection }, pull, heard = []) {
  const failures = new Failures();
  await connection.remote.fetch();
  const feedback = await readFeedback(connection, pull, { heard, upstream: await connection.findUpstream() }, failures);
  return {
    feedback,
    text: feedback.flatMap(({ text, log }) => [text, ...(log ? [log] : [])]).join('\n'),
    failures: failures.messages,
  };
}

test("with a fine-grained token, the builder gets writers' comments and the failed step's log without secrets", async () => {
  const setting = await connectedProject(servers.GitHub);
  const { project, forge, notices } = setting;
  const pull = {
    number: (await forge.api('owner', 'POST', '/pulls', { title: 'x', head: 'main', base: 'main' })).number,
    branch: 'main',
  };
  for (const user of ['writer', 'reader']) await forge.commentOnPull(user, 1, `Words of ${user}`);
  const secrets = `ghs_${'aB1'.repeat(12)} https://ci:hunter22@example.com ${forge.tokens.owner}`;
  await forge.failCi(1, project.base, 'linux', `${'filler\n'.repeat(5000)}expected 10\n${secrets}`);
  const { feedback, text, failures } = await feedbackOn(setting, pull);
  expect(text).toMatch(/^writer: Words of writer\n.*CI \/ linux\nFailed step: Test[\s\S]*\nRun npm test\nfiller/);
  expect(text).toContain('expected 10\n[secret] https://ci:[secret]@example.com [secret]\n##[error]');
  expect([/Noise|reader/.test(text), text.length < 7000, failures]).toEqual([false, true, []]);
  expect(notices).toEqual([expect.stringContaining('cannot read the checks of apps other than Actions')]);
  expect(
    (
      await feedbackOn(
        setting,
        pull,
        feedback.map(({ id }) => id),
      )
    ).text,
  ).toBe('');

  await servers.GitHub.injectFaults([
    { on: '/reviews$', status: 400, data: {} },
    { on: '/logs$', status: 410, data: {} },
  ]);
  expect(await feedbackOn(setting, pull)).toMatchObject({
    text: expect.stringMatching(/Words of writer[\s\S]*The log of .* could not be read/),
    failures: [expect.stringContaining('reviews failed with 400')],
  });
});

test('a log loses the values of secret variables and signed tokens, and keeps the code of a trace', async () => {
  const setting = await connectedProject(servers.GitHub);
  const lines = (hide) => [
    `AWS_SECRET_ACCESS_KEY=${hide('made/up+value')}`,
    `+ export DB_PASSWORD='${hide('made-up-value')}'`,
    `  DEPLOY_TOKEN: ${hide('made-up-value')}`,
    `upload ${hide(`pypi-Ag${'aB1'.repeat(9)}`)} as ${hide('eyJtYWRlIjoxfQ.eyJ1cCI6MTIzfQ.c2ln')}`,
    'MAX_TOKENS=100000000 token=next_token(stream) pypi-publish-release-v1-action',
  ];
  await setting.forge.api('owner', 'POST', '/pulls', { title: 'x', head: 'main', base: 'main' });
  await setting.forge.failCi(1, setting.project.base, 'linux', lines((secret) => secret).join('\n'));
  const { text } = await feedbackOn(setting, { number: 1, branch: 'main' });
  expect(text).toContain(lines(() => '[secret]').join('\n'));
});

test('a start on a branch of the forge makes that branch the base, and a start that the forge lacks is refused', async () => {
  const { project, store, remoteGit } = await connectedProject(servers.GitLab);
  const baseFrom = async (from) => (await prepareForgeRun(store, 'Mend', { pr: true, from })).pull.base;
  for (const branch of ['release', 'local']) {
    project.git('switch', '-qc', branch);
    project.write({ [branch]: '1' });
    project.commit(branch);
  }
  remoteGit('push', '-q', 'origin', 'release');
  project.git('switch', '-q', 'main');
  for (const from of ['release', 'origin/release']) expect(await baseFrom(from)).toBe('release');
  expect(await baseFrom(project.base)).toBe('main');
  await expect(baseFrom('local')).rejects.toThrow('commits that main on origin lacks');
  await expect(baseFrom('gone')).rejects.toThrow('is not a commit');
});

test('a classic token also reads other apps, and only the newest run of a workflow counts', async () => {
  const setting = await connectedProject(servers.GitHub, { token: 'classic' });
  const { project, forge } = setting;
  const head_sha = project.base;
  await forge.openIssue('owner', 'Stands for the pull request');
  await forge.failCi(1, head_sha, 'flaky', 'Timed out');
  await forge.api('owner', 'POST', '/test/workflow-runs', {
    head_sha,
    name: 'flaky',
    output: '',
    conclusion: 'success',
  });
  await forge.api('owner', 'POST', '/check-runs', {
    name: 'lint',
    head_sha,
    conclusion: 'failure',
    output: { summary: 'Unused' },
  });
  await forge.api('owner', 'POST', `/statuses/${head_sha}`, { state: 'error', context: 'deploy' });
  const { text } = await feedbackOn(setting, { number: 1, branch: 'main' });
  expect(text).toBe('A CI job failed, and reports: lint\nUnused\nA CI job failed, and reports: deploy');
});

test("from a fork, GitHub does not say who may write: the owner and the fork's writers count, and others are named", async () => {
  const setting = await connectedProject(servers.GitHub, { onFork: true });
  await setting.forge.openIssue('owner', 'Stands for the pull request');
  for (const user of ['owner', 'writer', 'reader']) await setting.forge.comment(user, 1, 'Hello');
  expect((await feedbackOn(setting, { number: 1, branch: 'main' })).text).toBe('owner: Hello\nreader: Hello');
  expect(setting.notices).toEqual([expect.stringMatching(/whether writer can write.*forge\.trusted/)]);
});

test("GitLab's child pipeline on a merged result gives its log, an earlier commit's none, and closed threads are left out", async () => {
  const setting = await connectedProject(servers.GitLab);
  const { project, forge } = setting;
  const pull = { number: 1, branch: 'main' };
  await forge.api('owner', 'POST', '/merge_requests', { title: 'x', source_branch: 'main', target_branch: 'main' });
  for (const kind of ['resolved', 'internal', 'system']) {
    await forge.api('writer', 'POST', '/merge_requests/1/discussions', { body: kind, [kind]: true });
  }
  await forge.failCi(1, 'earlier', 'linux', 'Stale', true);
  expect(await feedbackOn(setting, pull)).toMatchObject({ text: '', failures: [] });
  await forge.failCi(1, project.base, 'linux', '10%\r100%\nexpected 10', true);
  expect((await feedbackOn(setting, pull)).text).toMatch(
    /^[^\n]*linux\n[\s\S]*:\n\$ npm test\n100%\nexpected 10\nERROR: Job failed: exit code 1$/,
  );
});

test('a link that the release stored stays with the fork, one failing issue stops no other, and a confidential one stays private', async () => {
  const { forge, store, connection } = await connectedProject(servers.GitLab, { onFork: true });
  const fork = `/projects/${encodeURIComponent(connection.address.path)}`;
  await servers.GitLab.call('reader', 'POST', `${fork}/issues`, { title: 'On the fork' });
  const { id } = store.board.add({ title: 'On the fork', body: '' });
  for (const [key, value] of Object.entries({
    [`task/${id}`]: { issue: 1, heard: 0, told: 0 },
    'issue/1': id,
    followed: [id],
  })) {
    store.state.set(`forge/${key}`, value);
  }
  store.board.comment(id, '/close', 'hive');
  for (const [index, confidential] of [false, false, true].entries()) {
    await forge.api('writer', 'POST', '/issues', { title: `Upstream ${index + 1}`, confidential });
    await forge.label('writer', index + 1);
  }
  await servers.GitLab.injectFaults([{ on: 'issues/1/notes', status: 400, data: {} }]);
  await expect(syncBoard(store)).rejects.toThrow('comments of issue 1 failed');
  expect(store.board.get('t2').title).toBe('Upstream 2');
  expect((await syncBoard(store)).report.added).toMatchObject([{ issue: 1, title: 'Upstream 1' }]);
  expect(await servers.GitLab.call('reader', 'GET', `${fork}/issues/1`)).toMatchObject({
    state: 'opened',
    notes: [{ body: expect.stringContaining('/close') }],
  });
  await expect(readIssue(connection, (await forge.issue(3)).url, true)).rejects.toThrow('#3 is confidential');
  await expect(readIssue(connection, `${forge.url.slice(0, -4)}-other/-/issues/1`)).rejects.toThrow('give a number');
});

/** Stores a verified run that writes `files` on main, with its receipt. */
async function verifiedRun({ project, store }, id, files) {
  const { base } = project;
  project.git('checkout', '-q', '--detach', base);
  project.write(files);
  const commit = project.commit(`Work\n\nHive-Run: ${id}`);
  const tree = project.git('rev-parse', 'HEAD^{tree}');
  store.runs.create({ id, title: id, task: id, workflow: { name: 'any' }, given: { work: { base, commit: base } } });
  const lists = ['agents', 'checks', 'redToGreen', 'testChanges', 'notChecked', 'reviews'].map((name) => [name, []]);
  const settings = { knownFailures: [], testFiles: [] };
  await writeReceipt(project.root, {
    format: 1,
    run: id,
    task: id,
    tree,
    base,
    settings,
    ...Object.fromEntries(lists),
    testChangesApprovedBy: 'reviewer',
    at: '',
  });
  return { ...store.runs.find(id), status: 'verified', commit, tree };
}

test("a person's commit and another's receipt are never replaced, and a refused receipt does not stop the pull request", async () => {
  const setting = await connectedProject(servers.GitLab);
  const { project, forge, connection, remoteGit, remoteRef, tip, pushAsPerson } = setting;
  const plan = { branch: 'hive/work', base: 'main' };
  const first = await verifiedRun(setting, 'first', { a: '1' });
  const [treeRef, others] = [`refs/hive/receipts/${first.tree}`, project.git('rev-parse', 'main:hive.yaml')];
  remoteGit('push', '-q', 'origin', `${others}:${treeRef}`);
  expect((await publish(connection, first, plan)).warning).toBeUndefined();
  const ownRef = 'refs/hive/receipts/runs/first';
  expect([remoteRef(treeRef), remoteRef(ownRef)]).toEqual([others, project.git('rev-parse', ownRef)]);

  const persons = pushAsPerson(plan.branch, { b: '2' });
  const second = await verifiedRun(setting, 'second', { a: '3', b: '2' });
  appendFileSync(
    join(servers.GitLab.folder, `${connection.address.path}.git/config`),
    '[receive]\nhideRefs = refs/hive\n',
  );
  const { warning } = await publish(connection, second, { ...plan, replaces: persons });
  expect(warning).toContain('did not take the receipt');
  const stacked = tip(plan.branch);
  expect(project.git('rev-parse', `${stacked}^`, `${stacked}^{tree}`)).toBe(`${persons}\n${second.tree}`);
  await expect(publish(connection, first, plan)).rejects.toThrow('does not overwrite');
  expect(await forge.pulls()).toMatchObject([{ title: 'first', body: expect.stringContaining(second.tree) }]);
});
