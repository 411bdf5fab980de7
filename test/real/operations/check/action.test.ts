import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { hostEnvironment } from '../../../support/host.ts';
import { Project } from '../../../support/project.ts';
import { BROKEN, GREEN, GUARDED, TESTS } from '../../../support/samples.ts';
import { program } from '../../support/conda.ts';

const SOURCE = join(import.meta.dirname, '../../../..');
const action = parse(readFileSync(join(SOURCE, 'action.yml'), 'utf8'));
const [buildStep, checkStep] = action.runs.steps;
const SKIPS = { 'test/clamp.test.js': TESTS.replace("test('lowers", "test.skip('lowers") };
const LABELLED = { action: 'labeled', label: { name: 'tests-approved' } };

/** Runs a step as the runner does: its expressions filled in, under bash with the runner's flags. */
function runStep(step, actionPath, cwd, env, given = {}) {
  const values = { 'github.action_path': actionPath };
  for (const [name, input] of Object.entries(action.inputs)) values[`inputs.${name}`] = given[name] ?? input.default;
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
function pullRequest(files) {
  const project = new Project({ files: GREEN });
  project.git('switch', '-qc', 'work');
  project.write(files);
  const sha = project.commit('Work');
  project.git('switch', '-q', 'main');
  project.write({ 'later.txt': 'Later.\n' });
  project.git('update-ref', 'refs/remotes/origin/main', project.commit('Later'));
  project.git('switch', '-q', '--detach');
  project.git('merge', '-q', '--no-ff', '-m', 'Merge', 'work');

  async function job(more = {}, { actionPath = SOURCE, cwd = project.root, name = 'pull_request', inputs = {} } = {}) {
    const [eventFile, summaryFile] = ['event.json', 'summary.md'].map((file) => join(project.outside, file));
    const sender = { login: 'maintainer', type: 'User' };
    const event = { action: 'synchronize', sender, pull_request: { head: { sha }, base: { ref: 'main' } }, ...more };
    writeFileSync(eventFile, JSON.stringify(event));
    writeFileSync(summaryFile, '');
    const env = {
      ...project.env,
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: eventFile,
      GITHUB_STEP_SUMMARY: summaryFile,
    };
    const { exitCode, stdout } = await runStep(checkStep, actionPath, cwd, env, inputs);
    const obeyed = stdout.replace(/^::stop-commands::(\S+)\n.*?^::\1::$/ms, '');
    return { exitCode, log: stdout, commands: obeyed.match(/^\s*::.*/gm), summary: readFileSync(summaryFile, 'utf8') };
  }
  return { project, job };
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
  expect(action.runs.steps).toHaveLength(2);
  const built = await runStep(buildStep, actionPath, actionPath, { ...env, NODE_ENV: 'production' });
  expect(built.exitCode, built.stderr).toBe(0);
  const { exitCode, summary } = await pullRequest({ 'notes.txt': 'A note.\n' }).job({}, { actionPath });
  expect([exitCode, summary]).toEqual([0, expect.stringMatching(/^## Hive check: checked.*1 file changed/s)]);
});

test('a skipped test is annotated at its line, and passes only in the run that a person labels', async () => {
  const { job } = pullRequest(SKIPS);
  const refused = await job();
  expect(refused.exitCode).toBe(1);
  expect(refused.commands).toContainEqual(
    expect.stringMatching(/^::error .*file=test\/clamp.test.js,line=5::.*now skipped/),
  );
  expect(refused.summary).toContain('adding the label "tests-approved"');
  expect((await job({ ...LABELLED, label: { name: 'bug' } })).exitCode).toBe(1);
  expect((await job({ ...LABELLED, sender: { login: 'agent[bot]', type: 'Bot' } })).exitCode).toBe(1);
  const approved = await job(LABELLED);
  expect([approved.exitCode, approved.summary]).toEqual([
    0,
    expect.stringMatching(/approved by maintainer.*clamp.test.js/s),
  ]);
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
  const page = readFileSync(join(SOURCE, 'docs/check.md'), 'utf8');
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
