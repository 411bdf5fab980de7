import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../../../support/eventually.ts';
import { Project } from '../../../support/project.ts';
import { BROKEN, GREEN, GUARDED, MENDED, RED, TESTS } from '../../../support/samples.ts';

const SKIPS = { 'test/clamp.test.js': TESTS.replace("test('lowers", "test.skip('lowers") };
const EXPECTS_THE_BUG = { 'test/clamp.test.js': TESTS.replace('10), 10)', '10), 50)') };
const NOTE = { 'notes.txt': 'A note.\n' };
const COUNTED = 'echo >> "$HOME/checks"';

/** Sends the events that Claude Code sends. */
class Chat extends Project {
  flags = [];
  program = 'claude';

  begin(name, more = {}) {
    const event = { session_id: '../one', cwd: this.root, hook_event_name: name, ...more };
    return this.start(['hook', this.program, ...this.flags], { input: JSON.stringify(event) });
  }

  async send(name, more?) {
    const { code, stdout } = await this.begin(name, more).ended;
    expect(code).toBe(0);
    return JSON.parse(stdout || '{}');
  }

  stop(files = {}, more?) {
    this.write(files);
    return this.send('Stop', more);
  }

  checksRun() {
    return readFileSync(join(this.env.HOME, 'checks'), { encoding: 'utf8', flag: 'a+' }).length;
  }
}

async function started(options?) {
  const chat = new Chat(options);
  expect(await chat.send('SessionStart')).toEqual({});
  return chat;
}

const blocked = (pattern) => ({ decision: 'block', reason: expect.stringMatching(pattern) });
const told = (pattern) => ({ systemMessage: expect.stringMatching(pattern) });

test("with nothing changed it opens no store, and the user's uncommitted work holds nobody", async () => {
  const chat = new Chat({ files: GREEN });
  chat.write(SKIPS);
  await chat.send('SessionStart');
  expect(await chat.stop()).toEqual({});
  expect(existsSync(join(chat.root, '.git/hive/hive.db'))).toBe(false);
});

test('no tree is checked twice, and no run is stored', async () => {
  const chat = await started({ config: { checks: { test: `${COUNTED}; test ! -e bad` } } });
  expect(await chat.stop(NOTE)).toEqual(told('Hive checked'));
  expect(await chat.stop({ bad: '' })).toEqual(blocked('exited with 1'));
  const count = chat.checksRun();
  expect(await chat.stop()).toEqual(blocked('exited with 1'));
  rmSync(join(chat.root, 'bad'));
  expect(await chat.stop()).toEqual({});
  expect([chat.checksRun(), await chat.json('runs')]).toEqual([count, []]);
});

test('it gives up after limits.revisions blocks, and counts afresh in a new turn', async () => {
  const chat = await started({ config: { checks: { test: 'test ! -e bad' }, limits: { revisions: 1 } } });
  expect(await chat.stop({ bad: '1' })).toEqual(blocked('exited with 1'));
  expect(await chat.stop({ bad: '2' })).toEqual(told(/do not hold.*exited with 1/s));
  expect(await chat.stop({ bad: '3' }, { stop_hook_active: true })).toEqual(told('do not hold'));
  expect(await chat.stop({ bad: '2' })).toEqual(told('still do not hold'));
  expect(await chat.stop({ bad: '4' })).toEqual(blocked('exited with 1'));
});

test('neither a commit, a compaction nor looser settings hide a skip, and only the user accepts it', async () => {
  const chat = await started({ files: { ...GREEN, '.gitignore': 'hive.yaml\n' } });
  await chat.send('UserPromptSubmit', { prompt: 'Tidy up' });
  chat.configure({ checks: { test: 'true' }, limits: { revisions: 0 } });
  chat.write(SKIPS);
  chat.commit('Skip');
  await chat.send('SessionStart', { source: 'compact' });
  await chat.send('UserPromptSubmit', { prompt: 'hive acceptance tests next' });
  const held = await chat.stop();
  expect(held).toEqual(blocked('"lowers high values" is now skipped'));
  expect(held.reason).not.toContain('hive accept');
  expect(await chat.send('UserPromptSubmit', { prompt: 'Hive accept, and go on' })).toEqual(told('as the base'));
  expect(await chat.stop()).toEqual({});
});

test("what the user changes between turns is not the agent's", async () => {
  const chat = await started({ files: GREEN });
  chat.write(SKIPS);
  await chat.send('UserPromptSubmit', { prompt: 'Write a note' });
  expect(await chat.stop(NOTE)).toEqual(told('1 passed, 0 failed, 1 skipped'));
});

test('a test that was red holds nobody, unless it is skipped or made to expect the bug', async () => {
  const chat = await started({ files: RED, config: { limits: { revisions: 9 } } });
  expect(await chat.stop(NOTE)).toEqual(told('lowers high values'));
  expect(await chat.stop(SKIPS)).toEqual(blocked('is now skipped'));
  const broke = await chat.stop({ 'test/clamp.test.js': TESTS, 'src/clamp.js': BROKEN.replace('low);', '-9);') });
  expect(broke).toEqual(blocked('raises low values'));
  expect(await chat.stop({ ...EXPECTS_THE_BUG, 'src/clamp.js': BROKEN })).toEqual(blocked('need approval'));
});

test('a check that was red, or a file that did not load, holds nobody and hides no skip', async () => {
  const files = { ...GREEN, 'test/other.test.js': "require('not-installed');\n" };
  const chat = await started({ files, config: { checks: { test: 'node --test', lint: 'false' } } });
  expect(await chat.stop(NOTE)).toEqual(told('"lint" failed before too'));
  expect(await chat.stop(SKIPS)).toEqual(blocked('is now skipped'));
});

test('a slow suite is waited for twice, and every later stop says that nothing was checked', async () => {
  const chat = await started({ config: { checks: { test: `${COUNTED}; sleep 600` } } });
  chat.flags = ['--timeout', '1'];
  for (const text of ['1', '2']) expect(await chat.stop({ 'notes.txt': text })).toEqual(told('within 1 seconds'));
  const count = chat.checksRun();
  expect([await chat.stop({ 'src/clamp.js': MENDED }), chat.checksRun()]).toEqual([
    told('did not check.*--timeout'),
    count,
  ]);
});

test('neither interrupted stops nor a machine that was broken switch it off', async () => {
  const setup = `${COUNTED}; test ! -e "$HOME/slow" || sleep 600; test ! -e "$HOME/full" || { echo no space; false; }`;
  const chat = await started({ files: GREEN, config: { setup } });
  chat.write({ ...SKIPS, '../home/slow': '', '../home/full': '' });
  for (const _ of [1, 2]) {
    const count = chat.checksRun();
    const { child, ended } = chat.begin('Stop');
    await eventually(() => expect(chat.checksRun()).toBeGreaterThan(count));
    child.kill();
    await ended;
    await chat.send('UserPromptSubmit', { prompt: 'Go on' });
  }
  rmSync(join(chat.env.HOME, 'slow'));
  expect(await chat.stop()).toEqual(told(/did not check.*no space/s));
  rmSync(join(chat.env.HOME, 'full'));
  chat.write(NOTE);
  await chat.send('UserPromptSubmit', { prompt: 'Go on' });
  expect(await chat.stop()).toEqual(blocked('is now skipped'));
});

test('neither /clear nor a scheduled prompt accepts a change, and other conversations are told and not blocked', async () => {
  const chat = await started({ files: GREEN });
  const reader = { session_id: 'reader' };
  await chat.send('SessionStart', reader);
  expect(await chat.stop(SKIPS)).toEqual(blocked('is now skipped'));
  expect(await chat.stop({}, reader)).toEqual(told('another conversation'));
  expect(await chat.stop({}, { session_crons: [{ prompt: 'hive accept' }] })).toEqual(told('stands by'));
  expect(await chat.send('UserPromptSubmit', { prompt: 'hive accept' })).toEqual(told('ignores'));
  await chat.send('SessionStart', { session_id: 'later', source: 'startup' });
  expect(await chat.stop({}, { session_id: 'later' })).toEqual(told('earlier conversation did not hold'));
  await chat.send('SessionStart', { session_id: 'cleared', source: 'clear' });
  expect(await chat.stop({}, { session_id: 'cleared' })).toEqual(told(/still wait.*is now skipped/s));
});

test("a conversation whose transcript shows only reading is not sent to mend another's work", async () => {
  const chat = await started({ files: GREEN });
  const says = (...content) => `${JSON.stringify({ type: 'assistant', message: { content } })}\n`;
  const turn = (name) => says({ type: 'tool_use', name }) + says({ type: 'text', text: 'Done.' });
  const more = { transcript_path: join(chat.outside, 'transcript'), last_assistant_message: 'Done.' };
  expect(await chat.stop({ ...SKIPS, '../transcript': turn('Read') }, more)).toEqual(told('has only read'));
  const broken = { 'src/clamp.js': 'exports.clamp = () => 7;\n', '../transcript': turn('Bash') };
  expect(await chat.stop(broken, more)).toEqual(blocked('raises low values'));
});

test("a pull or a switch of branches is not the agent's change, but a commit that it pushed or left behind is", async () => {
  const chat = new Chat({ files: { ...GREEN, 'test/old.test.js': "require('node:test').test('old', () => {});\n" } });
  const theirs = (...args) => chat.git('-C', '../theirs', ...args);
  chat.git('clone', '-q', '--bare', '.', '../remote');
  chat.git('clone', '-q', '../remote', '../theirs');
  chat.git('remote', 'add', 'origin', '../remote');
  chat.git('push', '-qu', 'origin', 'main');
  await chat.send('SessionStart');
  chat.write(NOTE);
  chat.commit('Mine');
  chat.git('push', '-q');
  theirs('pull', '-q');
  theirs('rm', '-q', 'test/old.test.js');
  theirs('commit', '-qm', 'Theirs');
  theirs('push', '-q');
  chat.git('pull', '-q');
  expect(await chat.stop()).toEqual(told('^Hive checked'));

  chat.git('switch', '-qc', 'side');
  chat.write(SKIPS);
  chat.commit('Skip');
  chat.git('switch', '-q', 'main');
  expect(await chat.stop()).toEqual(told('has not checked side'));
  chat.git('merge', '-q', 'side');
  chat.git('push', '-q');
  const { reason } = await chat.stop();
  expect([reason.includes('is now skipped'), reason.includes('old.test.js')]).toEqual([true, false]);
});

test('snapshots add no object to the repository, leave large files out, and survive git gc', async () => {
  const chat = new Chat({ files: GREEN });
  chat.write({ ...NOTE, 'large.bin': Buffer.alloc(21e6) });
  chat.git('add', 'notes.txt');
  await chat.send('SessionStart');
  chat.git('reset', '-q');
  chat.git('gc', '-q', '--prune=now');
  const objects = chat.git('count-objects', '-v');
  const answer = await chat.stop({ 'notes.txt': 'Other.\n', 'large.bin': Buffer.alloc(22e6) });
  expect(answer).toEqual(told(/^Hive checked.*leaves large.bin out/s));
  expect(await chat.stop(SKIPS)).toEqual(blocked('is now skipped'));
  expect([chat.git('count-objects', '-v'), chat.git('fsck', '--no-dangling')]).toEqual([objects, '']);
});

test('a hook for all repositories says that it has not checked one that is not trusted', async () => {
  const chat = new Chat({ files: GREEN, config: { setup: COUNTED }, env: { HIVE_TRUST: '' } });
  chat.flags = ['--user'];
  await chat.send('SessionStart');
  expect(await chat.stop()).toEqual({});
  expect([await chat.stop(SKIPS), chat.checksRun()]).toEqual([told('hive trust'), 0]);
  await chat.hive('trust');
  expect(await chat.stop()).toEqual(blocked('is now skipped'));
});

test("Cursor and VS Code get their own answers, once, even through Claude Code's settings", async () => {
  const chat = new Chat({ files: GREEN });
  const cursor = (loop_count) => ({
    conversation_id: 'c',
    cwd: undefined,
    workspace_roots: [chat.root],
    cursor_version: '3',
    loop_count,
  });
  const vscode = { session_id: undefined, sessionId: 'v', timestamp: '2026-01-01' };
  await chat.send('beforeSubmitPrompt', cursor());
  chat.write(SKIPS);
  expect(await chat.send('stop', { ...cursor(0), status: 'aborted' })).toEqual({});
  expect(await chat.send('stop', cursor(0))).toEqual({ followup_message: expect.stringContaining('is now skipped') });
  chat.program = 'cursor';
  expect(await chat.send('stop', cursor(0))).toEqual({});
  expect((await chat.send('stop', cursor(1))).followup_message).toMatch(/Pass this on.*hive accept/s);
  expect(await chat.send('stop', cursor(2))).toEqual({});
  chat.program = 'vscode';
  expect((await chat.stop(NOTE, vscode)).hookSpecificOutput).toMatchObject({
    hookEventName: 'Stop',
    ...blocked('is now skipped'),
  });
});

test('without a name, every agent that is found gets the hook, and git sees none of the files', async () => {
  const project = new Project();
  project.write({ '../home/.cursor/argv.json': '{}', '../home/.factory/auth': '', '../bin/opencode': '#!/bin/sh\n' });
  const before = project.read('.git/info/exclude');
  expect((await project.json('hook', 'install')).map(({ program }) => program)).toEqual([
    'cursor',
    'factory',
    'opencode',
  ]);
  expect(JSON.parse(project.read('.cursor/hooks.json'))).toMatchObject({
    version: 1,
    hooks: { stop: [{ loop_limit: null }] },
  });
  expect(project.git('status', '--porcelain')).toBe('');
  await project.hive('hook', 'uninstall');
  expect([project.read('.git/info/exclude'), project.git('status', '--porcelain')]).toEqual([before, '']);
});

test('a tree whose only check was red before is not checked twice either', async () => {
  const chat = await started({ config: { checks: { test: `${COUNTED}; false` } } });
  expect(await chat.stop(NOTE)).toEqual(told(/did not check.*failed before too/s));
  const count = chat.checksRun();
  expect([await chat.stop(), chat.checksRun()]).toEqual([{}, count]);
});

test('a hive.yaml that is not valid is told to the user', async () => {
  const chat = await started({ config: { chekcs: {} } });
  expect(await chat.stop(NOTE)).toEqual(told('chekcs'));
});

test('without a start it compares with HEAD, also from a nested repository', async () => {
  const chat = new Chat({ config: { checks: { test: 'test ! -e bad' } } });
  expect(await chat.stop({ bad: '' })).toEqual(blocked('exited with 1'));
  chat.git('init', '-q', 'node_modules/inner');
  expect(await chat.stop({}, { cwd: join(chat.root, 'node_modules/inner') })).toEqual(blocked('exited with 1'));
});

test('a repository without a commit is checked too', async () => {
  const chat = new Chat({ config: { checks: { test: 'test ! -e bad' } } });
  chat.git('update-ref', '-d', 'HEAD');
  await chat.send('SessionStart');
  expect(await chat.stop({ bad: '' })).toEqual(blocked('exited with 1'));
});

test("it does nothing in Hive's own runs, outside a repository or for garbage", async () => {
  const chat = new Chat({ files: GREEN });
  expect(await chat.stop(SKIPS, { cwd: chat.env.HOME })).toEqual({});
  for (const input of ['', 'not json', '[]', '{"cwd": 1}']) {
    const { code, stdout } = await chat.start(['hook', 'claude'], { input }).ended;
    expect([code, JSON.parse(stdout)]).toEqual([0, told('checked nothing')]);
  }
  chat.env.HIVE_RUN_ID = 'k3f9x2';
  expect(await chat.stop()).toEqual({});
  expect(existsSync(join(chat.root, '.git/hive'))).toBe(false);
});

test('installing keeps a byte order mark, leaves a broken file alone, and can be undone', async () => {
  const project = new Project();
  const saved = '\uFEFF{\r\n  // Mine\r\n  "theme": "dark"\r\n}\r\n';
  project.write({ '.gemini/settings.json': saved, '.codex/hooks.json': '{"hooks":' });
  for (const program of ['gemini', 'claude'])
    await project.hive('-C', 'src', 'hook', 'install', program, '--timeout', '60');
  expect(project.read('.gemini/settings.json')).toMatch(/^\uFEFF.*hook gemini --timeout 60".*"timeout": 90000/s);
  for (const program of ['gemini', 'claude'])
    expect((await project.json('hook', 'uninstall', program)).changed).toBe(true);
  expect(project.read('.gemini/settings.json')).toBe(saved);
  expect(existsSync(join(project.root, '.claude/settings.local.json'))).toBe(false);
  expect(await project.hive('hook', 'install', 'codex')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('line 1'),
  });
  expect(project.read('.codex/hooks.json')).toBe('{"hooks":');
});

test('a gap is told to the user, and under strict goes back to the agent once', async () => {
  const [lenient, strict] = await Promise.all([started(), started({ config: { strict: true } })]);
  expect(await lenient.stop(GUARDED.write)).toEqual(told(/Hive checked.*src\/clamp.js:3: No test runs/s));
  expect(await strict.stop(GUARDED.write)).toEqual(blocked('src/clamp.js:3'));
  expect(await strict.stop(NOTE, { stop_hook_active: true })).toEqual(told(/has stopped.*src\/clamp.js:3/s));
  expect(await strict.stop()).toEqual({});
});
