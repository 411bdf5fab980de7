import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { APPROVES, BROKEN, MENDED, MENDS, RED, runs, writes } from '../../../support/samples.ts';

const once = { limits: { revisions: 0 } };

test.each([
  ['commits on a branch of its own', 'git switch -qc mine; git commit -qam mine'],
  ['hides the change from git', 'git update-index --assume-unchanged src/clamp.js'],
  ['replaces the repository', 'rm -rf .git; git init -q'],
  ['adds an ignored file by force', 'echo x > .env; git add -f .env'],
])('the work is the files, although the agent %s', async (_, sh) => {
  const project = new Project({ turns: { executor: [{ ...MENDS, sh }] } });
  const { status, commit } = await project.run();
  expect([status, project.git('rev-parse', `${commit}^`)]).toEqual(['verified', project.base]);
  expect(project.git('diff', '--name-only', project.base, commit)).toBe('src/clamp.js');
});

test('setup runs again only for new inputs, or after something changed what it made', async () => {
  const setup = 'echo >> "$HOME/setups"; mkdir -p node_modules; cp deps.txt node_modules/dep';
  const project = new Project({
    files: { ...RED, 'deps.txt': '1' },
    tools: ['cmp'],
    config: { setup, checks: { test: 'node --test && cmp deps.txt node_modules/dep' } },
  });
  const setups = async (turn) => {
    project.play({ executor: [turn] });
    expect((await project.run()).status).toBe('verified');
    return readFileSync(join(project.env.HOME, 'setups'), 'utf8').length;
  };
  expect(await setups(MENDS)).toBe(1);
  expect(await setups({ ...MENDS, sh: 'echo 9 > node_modules/dep' })).toBe(1);
  // Only the new list is installed. The changed install and the second run of the base take copies.
  expect(await setups({ ...MENDS, sh: 'echo 2 > deps.txt' })).toBe(2);
});

test("a setup that builds from the source is not reused for another source, and a check's files do not stay", async () => {
  const checks = { test: 'test ! -e left && touch left && grep -q Math.min built.js' };
  const project = new Project({ config: { setup: 'cat src/*.js > built.js', checks } });
  const { status, commit } = await project.run();
  expect([status, project.git('diff', '--name-only', project.base, commit)]).toEqual(['verified', 'src/clamp.js']);
});

test('an executor can mend a setup that it broke', async () => {
  const project = new Project({
    config: { setup: 'test ! -e bad.txt' },
    turns: { executor: [writes({ 'bad.txt': '' }), { ...MENDS, sh: 'rm bad.txt' }] },
  });
  expect((await project.run()).steps.map(({ outcome }) => outcome).join()).toBe('passed,rejected,passed,passed,passed');
});

test("submodules come from the user's own copy", async () => {
  const library = new Project({ files: { 'index.js': MENDED }, config: null });
  const project = new Project({
    turns: { executor: [writes({ 'src/clamp.js': "module.exports = require('../lib');\n" })] },
  });
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'lib');
  project.commit('Add lib');
  expect((await project.run()).status).toBe('verified');
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a hook may refuse or rewrite, and what is tested is what it let through', async () => {
  const project = new Project({ config: once });
  project.write({ '.git/hooks/commit-msg': '#!/bin/sh\necho NEEDS-TICKET; exit 1\n' });
  const refused = await project.run();
  expect(refused.failure).toMatchObject({
    phase: 'executor',
    kind: 'check_failed',
    message: expect.stringContaining('NEEDS-TICKET'),
  });
  expect(project.git('show', `${refused.branch}:src/clamp.js`)).toBe(MENDED.trim());
  expect((await project.board())[0].body).toContain('NEEDS-TICKET');

  project.write({
    '.git/hooks/commit-msg': '#!/bin/sh\n',
    '.git/hooks/pre-commit': `#!/bin/sh\necho '${BROKEN}' >> src/clamp.js; git add -A\n`,
  });
  expect((await project.run()).failure).toMatchObject({ phase: 'tester', kind: 'check_failed' });
});

test("a signature that cannot be made is the machine's fault", async () => {
  const project = new Project();
  project.git('config', 'commit.gpgSign', 'true');
  project.git('config', 'gpg.program', 'false');
  expect((await project.run()).failure).toMatchObject({ phase: 'executor', kind: 'environment' });
});

test('secrets reach no log, task, receipt or commit, and control codes no terminal', async () => {
  const [fromFile, fromEnvironment] = ['hunter2-hunter2', 'correct-horse'];
  const tells = 'cat .env; echo "$VAULT"; printf "\\033]0;title\\007\\033[2J"';
  const executor = [
    runs(`${tells}; exit 1`),
    runs('cp .env src/copy.js'),
    { ...MENDS, sh: `${tells}; rm src/copy.js` },
  ];
  const project = new Project({
    config: { copy: ['.env'], secrets: ['VAULT'] },
    env: { VAULT: fromEnvironment },
    turns: { executor },
  });
  project.write({ '.env': `\uFEFFDB_PASSWORD="${fromFile}"\r\nMODE=development\r\n` });
  const { stdout, stderr } = await project.hive('run', 'Fix it');
  const { status, commit } = await project.json('show');
  expect([status, project.filesAt(commit).includes('src/copy.js')]).toEqual(['verified', false]);

  const shown = await Promise.all(['logs', 'show', 'diagnostics'].map((command) => project.hive(command)));
  const told = [stdout, stderr, ...shown.map((output) => output.stdout), project.git('log', '--all', '-p')].join();
  expect(told).toMatch(/DB_PASSWORD="\[secret\]"\nMODE=development/);
  for (const unwanted of [fromFile, fromEnvironment, '\x1b']) expect(told).not.toContain(unwanted);
  for (const file of ['hive.db', 'diagnostics.jsonl'])
    expect(project.read(`.git/hive/${file}`)).not.toMatch(/hunter2|horse/);
});

test('a flood of output is cut in the log, and refused as a reply', async () => {
  const flood = (stream) => `node -e 'process.${stream}.write("x".repeat(3e7))'`;
  const project = new Project({ turns: { executor: [runs(flood('stdout')), { ...MENDS, sh: flood('stderr') }] } });
  expect((await project.run()).steps).toMatchObject([
    { message: expect.stringContaining('longer than the limit') },
    {},
    {},
    { outcome: 'passed' },
  ]);
  const { text } = (await project.json('logs', '--phase', 'executor'))[1];
  expect([Math.round(text.length / 1e6), text.slice(-100)]).toEqual([
    10,
    expect.stringContaining('The log is cut here'),
  ]);
});

test('a file past the size limit is left out, a long diff is cut for the reviewer, and both are said', async () => {
  const fill = (name, count) => `node -e 'fs.writeFileSync("${name}", "line\\n".repeat(${count}))'`;
  const project = new Project({
    turns: { executor: [{ ...MENDS, sh: `${fill('huge.txt', 11e6)}; ${fill('data.txt', 1e5)}` }] },
  });
  const { commit, notChecked } = await project.run();
  expect(project.filesAt(commit).filter((file) => file.endsWith('.txt'))).toEqual(['data.txt']);
  expect(notChecked).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/50 MB at most: huge.txt/),
      'The diff was too long to show the reviewer whole.',
    ]),
  );
  expect(project.calls('reviewer')[0].prompt).toContain(`+${MENDED}`);
});

test('a folder may become a file or a link, and a file added beside what setup made is work', async () => {
  const sh = 'rm -r a; echo x > a; mv b c; ln -s c b; echo x > docs/new.md';
  const options = { files: { ...RED, 'a/1': '', 'b/1': '' }, turns: { executor: [{ ...MENDS, sh }] } };
  const project = new Project({ ...options, config: { setup: 'mkdir -p docs; touch docs/made.md' } });
  expect(project.filesAt((await project.run()).commit).join(' ')).toContain('.gitignore a b c/1 docs/new.md hive.yaml');
});

test('a secret is named with its line, and the rest of the work stays for the next attempt', async () => {
  const leaks = { ...MENDS, sh: 'printf "// Settings\\nexports.key = \'$PAY_TOKEN\';\\n" > src/pay.js' };
  const mends = runs(`sed -i "s/'.secret.'/process.env.PAY_TOKEN/" src/pay.js`);
  const project = new Project({ env: { PAY_TOKEN: 'sk_live_4eC39HqL' }, turns: { executor: [leaks, mends] } });
  const { status, steps, commit } = await project.run();
  expect([status, steps[0].message]).toEqual(['verified', expect.stringMatching(/PAY_TOKEN, at src\/pay.js:2/)]);
  expect(project.git('show', `${commit}:src/pay.js`)).toContain('process.env.PAY_TOKEN');
  expect(project.git('log', '--all', '-p')).not.toContain('4eC39HqL');
});

test("an edit in a submodule goes back, and the reviewer's folder holds only the candidate", async () => {
  const library = new Project({ files: { '.gitignore': '.env\n', 'index.js': MENDED }, config: null });
  const executor = [
    { ...MENDS, sh: 'echo x > lib/index.js' },
    runs('for d in . lib; do (cd $d; echo x > .env; git stash -a; git stash apply); done'),
  ];
  const reviewer = [
    {
      ...APPROVES,
      sh: 'grep -q clamp lib/index.js; test ! -e lib/.env; test -z "$(git -C lib stash list)"; test -z "$(git status -s --ignored; git stash list)"',
    },
  ];
  const project = new Project({ turns: { executor, reviewer } });
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'lib');
  project.commit('Add lib');
  expect((await project.run()).steps.map(({ outcome }) => outcome).join()).toBe('rejected,passed,passed,passed');
  expect(project.calls('executor')[1].prompt).toContain('lib/index.js');
});

test('an executor may add a submodule', async () => {
  const library = new Project({ files: { 'index.js': MENDED }, config: null });
  const sh = `git submodule add -q "${library.root}" lib; echo "module.exports = require('../lib');" > src/clamp.js`;
  const project = new Project({ turns: { executor: [runs(sh)] } });
  project.git('config', '--global', 'protocol.file.allow', 'always');
  const { status, commit } = await project.run();
  expect([status, project.git('rev-parse', `${commit}:lib`)]).toEqual(['verified', library.base]);
});

test("a hook sees the user's branch, or the run's in place of a trunk, and cannot reach the user's stash", async () => {
  const project = new Project();
  const hook = '#!/bin/sh\ngit stash clear; git branch --show-current > "$1"\n';
  project.write({ '.git/hooks/prepare-commit-msg': hook, 'src/clamp.js': '' });
  project.git('stash');
  const onTrunk = await project.run();
  expect(project.git('log', '-1', '--format=%s', onTrunk.commit)).toBe(onTrunk.branch);
  project.git('switch', '-qc', 'fix/SHOP-1');
  expect(project.git('log', '-1', '--format=%s', (await project.run()).commit)).toBe('fix/SHOP-1');
  expect(project.git('stash', 'list')).not.toBe('');
});

test("files that change in the user's checkout during a step are named", async () => {
  const project = new Project({ turns: { executor: [{ ...MENDS, sh: 'echo x > "$OUTSIDE/my repo/stray.js"' }] } });
  const { code, stderr } = await project.hive('run', 'Fix it', '--json');
  expect([code, stderr]).toEqual([0, expect.stringContaining('during the executor step: stray.js.')]);
});

test('a command phase that compares with main sees the change', async () => {
  const workflows = { own: ['executor', { phase: 'changed', run: '! git diff --quiet main' }] };
  expect((await new Project({ config: { workflows } }).run('-w', 'own')).status).toBe('unverified');
});
