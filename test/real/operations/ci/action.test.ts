import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { hostEnvironment } from '../../../support/host.ts';
import { Project } from '../../../support/project.ts';
import { BROKEN, GREEN, GUARDED, TESTS } from '../../../support/samples.ts';
import { program } from '../../support/conda.ts';
import { startApi } from './api.ts';

const SOURCE = join(import.meta.dirname, '../../../..');
const action = parse(readFileSync(join(SOURCE, 'action.yml'), 'utf8'));
const [keysStep, buildStep, checkStep] = action.runs.steps.filter(({ run }) => run);
const SKIPS = { 'test/clamp.test.js': TESTS.replace("test('lowers", "test.skip('lowers") };
const LABELLED = { action: 'labeled', label: { name: 'tests-approved' } };

/** Runs a step as the runner does: its expressions filled in, under bash with the runner's flags. */
function runStep(step, actionPath, cwd, env, given = {}) {
  const values = { 'github.action_path': actionPath };
  for (const [name, input] of Object.entries(action.inputs))
    values[`inputs.${name}`] = given[name] ?? input.default.replace(/.*github.token.*/, 'made-up');
  const fill = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => values[name]);
  const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, fill(value)]));
  return execa(step.shell, ['--noprofile', '--norc', '-eo', 'pipefail', '-c', fill(step.run)], {
    cwd: fill(step['working-directory'] ?? cwd),
    env: { ...env, ...own, GITHUB_ACTION_PATH: actionPath },
    extendEnv: false,
    reject: false,
  });
}

/** A pull request whose base has moved on, checked out as GitHub does it. */
function pullRequest(files, config?) {
  const project = new Project({ files: GREEN, config });
  const built = join(project.outside, 'runner');
  mkdirSync(built);
  symlinkSync(SOURCE, join(built, 'hive'));
  project.git('switch', '-qc', 'work');
  project.write(files);
  const sha = project.commit('Work');
  project.git('switch', '-q', 'main');
  project.write({ 'later.txt': 'Later.\n' });
  project.git('update-ref', 'refs/remotes/origin/main', project.commit('Later'));
  project.git('switch', '-q', '--detach');
  project.git('merge', '-q', '--no-ff', '-m', 'Merge', 'work');

  const pull = { number: 7, user: { login: 'author' }, head: { sha }, base: { ref: 'main' } };

  async function job(more = {}, { temp = built, cwd = project.root, name = 'pull_request', inputs = {} } = {}) {
    const [eventFile, summaryFile] = ['event.json', 'summary.md'].map((file) => join(project.outside, file));
    const sender = { login: 'maintainer', type: 'User' };
    const event = { action: 'synchronize', sender, pull_request: { ...pull, ...more.pull }, ...more };
    writeFileSync(eventFile, JSON.stringify(event));
    writeFileSync(summaryFile, '');
    const env = {
      ...project.env,
      RUNNER_TEMP: temp,
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: eventFile,
      GITHUB_STEP_SUMMARY: summaryFile,
    };
    const { exitCode, stdout } = await runStep(checkStep, SOURCE, cwd, env, inputs);
    const obeyed = stdout.replace(/^::stop-commands::(\S+)\n.*?^::\1::$/ms, '');
    return { exitCode, log: stdout, commands: obeyed.match(/^\s*::.*/gm), summary: readFileSync(summaryFile, 'utf8') };
  }
  return { project, job, sha };
}

test('the action builds Hive from its own files, and passes a good pull request', { timeout: 900_000 }, async () => {
  const actionPath = mkdtempSync(join(tmpdir(), 'action-'));
  const { stdout } = await execa('git', ['ls-files', '-z'], { cwd: SOURCE });
  for (const file of stdout.split('\0').filter(Boolean)) {
    mkdirSync(dirname(join(actionPath, file)), { recursive: true });
    copyFileSync(join(SOURCE, file), join(actionPath, file));
  }
  // Only npm's own settings come from the host, for its registry and its cache.
  const npm = (key) => execa('npm', ['config', 'get', key], { env: hostEnvironment, extendEnv: false });
  const [registry, cache] = await Promise.all([npm('registry'), npm('cache')]);
  const { npm_config_offline, ...bare } = process.env;
  const env = {
    ...bare,
    npm_config_registry: registry.stdout,
    npm_config_cache: cache.stdout,
    npm_config_prefer_offline: 'true',
  };
  const temp = mkdtempSync(join(tmpdir(), 'runner-'));
  const built = await runStep(buildStep, actionPath, actionPath, { ...env, NODE_ENV: 'production', RUNNER_TEMP: temp });
  expect(built.exitCode, built.stderr).toBe(0);
  // A warm start has only what was cached.
  rmSync(actionPath, { recursive: true });
  const { exitCode, summary } = await pullRequest({ 'notes.txt': 'A note.\n' }).job({}, { temp });
  expect([exitCode, summary]).toEqual([0, expect.stringMatching(/^## Hive check: checked.*1 file changed/s)]);
});

test('a skipped test is annotated at its line, and passes only when another person labels it', async () => {
  const { job } = pullRequest(SKIPS);
  const refused = await job();
  expect(refused.exitCode).toBe(1);
  expect(refused.commands).toContainEqual(
    expect.stringMatching(/^::error .*file=test\/clamp.test.js,line=5::.*now skipped/),
  );
  expect(refused.summary).toContain('adding the label "tests-approved"');
  expect((await job({ ...LABELLED, label: { name: 'bug' } })).exitCode).toBe(1);
  expect((await job({ ...LABELLED, sender: { login: 'agent[bot]', type: 'Bot' } })).exitCode).toBe(1);
  const byAuthor = { ...LABELLED, sender: { login: 'Author', type: 'User' } };
  expect(await job(byAuthor)).toMatchObject({ exitCode: 1, summary: expect.stringContaining('is the author') });
  expect((await job(byAuthor, { inputs: { 'self-approval': 'true' } })).exitCode).toBe(0);
  const approved = await job(LABELLED);
  expect([approved.exitCode, approved.summary]).toEqual([
    0,
    expect.stringMatching(/approved by maintainer.*clamp.test.js/s),
  ]);
});

test('an approval lasts through a push and into the merge queue, until the approved file changes', async () => {
  const { project, job, sha: labelled } = pullRequest(SKIPS);
  const labels = [LABELLED.label];
  let head = labelled;
  let actor = { login: 'maintainer', type: 'User' };
  const filesOf = (commit) =>
    project
      .git('diff', '--name-only', `main...${commit}`)
      .split('\n')
      .map((filename) => {
        const patch = project.git('diff', `main...${commit}`, '--', filename).replace(/^.*?(?=^@@)/ms, '');
        return { filename, status: 'modified', sha: null, patch };
      });
  const run = (head_sha, second, id = 1) => ({
    head_sha,
    created_at: `2026-01-01T00:00:${second}Z`,
    head_repository: { id },
  });
  project.env.GITHUB_REPOSITORY = 'o/r';
  project.env.GITHUB_SERVER_URL = await startApi(({ pathname }) => {
    if (pathname.endsWith('/pulls/7'))
      return {
        user: { login: 'author' },
        labels,
        head: { sha: head, ref: 'work', repo: { id: 1 } },
        base: { ref: 'main' },
      };
    if (pathname.endsWith('/events'))
      return [{ event: 'labeled', actor, label: labels[0], created_at: '2026-01-01T00:00:10Z' }];
    if (pathname.endsWith('/runs'))
      return { total_count: 3, workflow_runs: [run(head, 40), run(labelled, 12), run(head, 11, 2)] };
    return { files: filesOf(pathname.split('...')[1]) };
  });
  function push(files) {
    project.git('switch', '-q', 'work');
    project.write(files);
    head = project.commit('More');
    return job({ pull: { labels, head: { sha: head } } });
  }
  expect(await push({ 'notes.txt': 'A note.\n' })).toMatchObject({
    exitCode: 0,
    summary: expect.stringContaining('approved by maintainer'),
  });

  project.git('switch', '-q', '--detach', 'main');
  project.git('merge', '-q', '--squash', 'work');
  const base_sha = project.git('rev-parse', 'main');
  const merge_group = {
    base_sha,
    head_sha: project.commit('Queued'),
    head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${base_sha}`,
  };
  expect((await job({ merge_group }, { name: 'merge_group' })).exitCode).toBe(0);
  actor = { login: 'author', type: 'User' };
  expect((await job({ merge_group }, { name: 'merge_group' })).exitCode).toBe(1);

  actor = { login: 'maintainer', type: 'User' };
  const more = await push({
    'test/clamp.test.js': TESTS.replaceAll("test('", "test.skip('").concat("test('a', () => {});\n"),
  });
  expect(more).toMatchObject({ exitCode: 1, summary: expect.stringContaining('changed since') });
});

test("a push stores the base's results, and a new clone with that store does not run the base again", async () => {
  const { project, job } = pullRequest(
    { 'notes.txt': 'A note.\n' },
    { checks: { test: 'test -e notes.txt || echo >> "$HOME/base"; node --test' } },
  );
  const merge = project.git('rev-parse', 'HEAD');
  project.git('switch', '-q', '--detach', 'main');
  expect(await job({}, { name: 'push' })).toMatchObject({
    exitCode: 0,
    summary: expect.stringContaining('judged nothing'),
  });
  const store = join(project.root, '.git/hive');
  for (const name of readdirSync(store))
    if (!name.startsWith('hive.db')) rmSync(join(store, name), { recursive: true });
  rmSync(join(project.env.HOME, 'hive-checkouts'), { recursive: true });
  project.git('switch', '-q', '--detach', merge);
  expect([(await job()).exitCode, project.read('../home/base')]).toEqual([0, '\n']);
});

test('the caches are not used where the pull request has saved one, or where that cannot be known', async () => {
  const output = join(mkdtempSync(join(tmpdir(), 'keys-')), 'output');
  async function keys(answer, name = 'pull_request') {
    writeFileSync(output, '');
    const GITHUB_API_URL = await startApi(({ searchParams }) =>
      searchParams.get('ref') === 'refs/pull/7/merge' ? answer : undefined,
    );
    const env = {
      ...process.env,
      GITHUB_API_URL,
      GITHUB_OUTPUT: output,
      GITHUB_EVENT_NAME: name,
      GITHUB_REF: 'refs/pull/7/merge',
    };
    expect((await runStep(keysStep, SOURCE, SOURCE, env)).exitCode).toBe(0);
    return readFileSync(output, 'utf8');
  }
  const saved = await keys(undefined, 'push');
  expect(saved).toMatch(/^build=hive-action-build-\w+\nresults=hive-action-results-\w+-\n$/);
  expect([await keys({ total_count: 0 }), await keys({ total_count: 1 }), await keys(undefined)]).toEqual([
    saved,
    '',
    '',
  ]);
  for (const step of action.runs.steps.filter(({ uses }) => uses?.includes('/save')))
    expect(step.if).toMatch(/^github.event_name == 'push'/);
});

test("the label passes no red test, and a test's output stays text", async () => {
  const message = JSON.stringify('100%\n::warning::forged\n```\n# Heading');
  const { job } = pullRequest({
    'src/clamp.js': BROKEN,
    'test/a,b.test.js': `require('node:test').test('shouts', () => { throw new Error(${message}); });\n`,
  });
  const { exitCode, log, commands, summary } = await job(LABELLED);
  expect([exitCode, log]).toEqual([1, expect.stringMatching(/^\s*::warning::forged/m)]);
  expect(commands.filter((command) => !command.trim().startsWith('::error title=Hive'))).toEqual([]);
  expect(commands).toContainEqual(expect.stringMatching(/file=test\/a%2Cb.test.js,line=1::.*100%25%0A::warning/));
  expect(summary.replace(/^(`{3,})text\n.*?^\1$/gms, '')).not.toContain('Heading');
});

test('a gap is a warning at its line, and with "strict" an error that the label lifts', async () => {
  const { job } = pullRequest(GUARDED.write);
  const strict = { inputs: { strict: 'true' } };
  const refused = await job({}, strict);
  expect([refused.exitCode, refused.summary]).toEqual([1, expect.stringMatching(/unproven.*adding the label/s)]);
  const { exitCode, commands, summary } = await job(LABELLED, strict);
  expect([exitCode, summary]).toEqual([0, expect.stringContaining('src/clamp.js:3: No test runs')]);
  expect(commands).toContainEqual(expect.stringMatching(/^::warning .*file=src\/clamp.js,line=3::/));
});

test('a checkout of the head works too, and "prove" is passed on', async () => {
  const { project, job } = pullRequest({ 'notes.txt': 'A note.\n' });
  project.git('switch', '-q', '--detach', 'work');
  expect((await job({}, { inputs: { prove: 'true' } })).summary).toMatch(/unproven.*against origin\/main/s);
});

test('a shallow checkout and another event are refused with the cause', async () => {
  const { project, job } = pullRequest(SKIPS);
  project.git('clone', '-q', '--depth', '1', `file://${project.root}`, '../shallow');
  const shallow = await job({}, { cwd: join(project.outside, 'shallow') });
  expect([shallow.exitCode, shallow.summary]).toEqual([2, expect.stringContaining('fetch-depth: 0')]);
  const target = await job({}, { name: 'pull_request_target' });
  expect([target.exitCode, target.commands.join()]).toEqual([2, expect.stringContaining('not pull_request_target')]);
});

test("actionlint accepts the documented workflow and the action's steps, and refuses a typo in each", async () => {
  const project = new Project({ files: { 'action.yml': stringify(action) } });
  const bin = await program('actionlint');
  async function lint(workflow) {
    project.write({ '.github/workflows/hive.yml': workflow });
    const { exitCode, stdout } = await execa(bin, { cwd: project.root, reject: false });
    return `${exitCode} ${stdout}`;
  }
  const page = readFileSync(join(SOURCE, 'docs/guides/ci.md'), 'utf8');
  const documented = page.match(/```yaml\n(# \.github\/workflows.*?)```/s)[1];
  const local = documented.replace(/uses: OWNER\S+/, 'uses: ./\n        with: { prove: true }');
  // Actionlint reads only the inputs of an action.yml, so its steps are linted as those of a workflow.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
  const steps = stringify({
    on: { workflow_call: { inputs } },
    jobs: { check: { 'runs-on': 'ubuntu-latest', steps: action.runs.steps } },
  });
  for (const workflow of [documented, local, steps]) expect(await lint(workflow)).toBe('0 ');
  expect(await lint(local.replace('prove', 'proof'))).toContain('input "proof" is not defined');
  expect(await lint(steps.replace('inputs.prove', 'inputs.proof'))).toContain('"proof" is not defined');
});
