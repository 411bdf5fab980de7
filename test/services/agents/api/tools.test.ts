import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findProcess } from '../../../../src/base/process/table.ts';
import { useTool } from '../../../real/support/model.ts';
import { KEY, openScene } from './scene.ts';

const edit = (path, old_text, new_text, all?) => ['edit_file', { path, old_text, new_text, all }];

test('lists and searches what git would keep, new files included', async () => {
  const files = { '.gitignore': 'out\n', 'out/a.js': 'needle', 'src/ü [1].js': 'x\r\nNeedle\r\n', 'gone.js': 'needle' };
  const { cwd, use } = await openScene(files);
  rmSync(join(cwd, 'gone.js'));
  const [, ...results] = await use([
    ['write_file', { path: 'new/deep/b.txt', content: '--needle\n' }],
    ['list_files', {}],
    ['list_files', { glob: '*.js' }],
    ['list_files', { path: join(cwd, 'new') }],
    ['search', { pattern: 'ne{2}dle', ignore_case: true }],
    ['search', { pattern: '--needle' }],
    ['search', { pattern: 'x', path: 'src/ü [1].js' }],
    ['search', { pattern: 'absent' }],
    ['search', { pattern: '(' }],
  ]);
  expect(results).toEqual([
    '.gitignore\nsrc/ü [1].js\nnew/deep/b.txt',
    'src/ü [1].js',
    'new/deep/b.txt',
    'new/deep/b.txt:1:--needle\nsrc/ü [1].js:2:Needle',
    'new/deep/b.txt:1:--needle',
    'src/ü [1].js:1:x',
    'Nothing found.',
    expect.stringMatching(/^Error: The search exited with 128/),
  ]);
});

test('reads a long file in parts that join up, and cuts a long search', async () => {
  const text = Array.from({ length: 6000 }, (_, index) => `Line ${index + 1}.`).join('\n');
  const { use } = await openScene({ 'long.txt': text });
  const [first] = await use([['read_file', { path: 'long.txt' }]]);
  const [, start, line] = first.match(/^(.*)\n\[Lines 1 to \d+ of 6000\. Continue with line=(\d+)\.\]$/s);
  const [rest, found] = await use([
    ['read_file', { path: 'long.txt', line: Number(line) }],
    ['search', { pattern: 'Line' }],
  ]);
  expect(`${start}\n${rest}`).toBe(text);
  expect(found).toMatch(/\.\n\[There is more/);
});

test('edits in order, literally, and only where the text is unambiguous', async () => {
  const { use, read } = await openScene({ 'a.js': 'f(a);\nf(a);\ng[0];\n' });
  const results = await use([
    edit('a.js', 'f(a)', 'x'),
    edit('a.js', 'f(.)', 'x'),
    edit('a.js', 'g[0]', '$& $1'),
    edit('a.js', 'f(a)', 'h()', true),
  ]);
  expect(results[0]).toContain('occurs 2 times');
  expect(results[1]).toContain('not in the file');
  expect(read('a.js')).toBe('h();\nh();\n$& $1;\n');
});

test.for([
  ['a BOM and CRLF', 'utf8', '\uFEFFone\r\ntwo\r\né\r\n', '\uFEFF1\r\n2\r\né\r\n', '\uFEFFa\r\nb\r\n'],
  ['mixed line endings', 'utf8', 'one\r\ntwo\né\r\n\n\n', '1\n2\né\r\n\n\n', 'a\nb\n'],
  ['UTF-16', 'utf16le', '\uFEFFone\r\ntwo\r\né', '\uFEFF1\r\n2\r\né', '\uFEFFa\r\nb\r\n'],
  ['Latin-1', 'latin1', 'one\ntwo\né', '1\n2\né', 'a\nb\n'],
])('keeps %s', async ([, encoding, before, edited, written]) => {
  const bytes = Buffer.from(before, encoding);
  const { use, read } = await openScene({ edited: bytes, written: bytes });
  const [shown] = await use([
    ['read_file', { path: 'edited' }],
    edit('edited', 'one\ntwo', '1\n2'),
    ['write_file', { path: 'written', content: 'a\nb\n' }],
  ]);
  expect(shown.trimEnd()).toBe('one\ntwo\né');
  expect([read('edited', encoding), read('written', encoding)]).toEqual([edited, written]);
});

test('stays inside the checkout and out of .git', async () => {
  const { cwd, use, read } = await openScene({ 'a.txt': 'a', '..b': 'b', '../checkout-2/c': 'swordfish' });
  const links = {
    folder: '../outside',
    file: '../outside/secret.txt',
    dangling: '../outside/new',
    meta: '.git',
    loop: 'loop',
    alias: 'a.txt',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(cwd, name));
  const paths = [
    ...['../outside/secret.txt', join(cwd, '../outside/secret.txt'), '../checkout-2/c', 'new/../../outside/new'],
    ...['folder/secret.txt', 'folder/new/deep', 'file', 'dangling', 'dangling/deep', 'loop'],
    ...['.git/config', '.GIT/config', 'meta/config', 'sub/.git'],
  ];
  const results = await use(
    paths.flatMap((path) => [
      ['read_file', { path }],
      ['list_files', { path }],
      edit(path, 'swordfish', 'x'),
      ['write_file', { path, content: 'x' }],
    ]),
  );
  expect(results).toHaveLength(paths.length * 4);
  for (const result of results) expect(result).toMatch(/^Error: .*(outside the checkout|leads nowhere|belongs to git)/);
  expect(readdirSync(join(cwd, '../outside'))).toEqual(['secret.txt']);
  expect(read('../outside/secret.txt')).toBe('swordfish');
  expect(
    await use([
      ['search', { pattern: 'swordfish' }],
      ['search', { pattern: 'swordfish', path: '..' }],
      ['read_file', { path: 'alias' }],
      ['read_file', { path: '..b' }],
    ]),
  ).toEqual(['Nothing found.', 'Error: .. is outside the checkout.', 'a', 'b']);
});

test('tells the model what it got wrong, and goes on', async () => {
  const { use } = await openScene({ 'src/image': Buffer.from([1, 0, 2]), latin: Buffer.from('é', 'latin1') });
  const mistakes = [
    [['read_file', { path: 'absent' }], 'no such file'],
    [['read_file', { path: 'src' }], 'a folder'],
    [['read_file', { path: 'src/image' }], 'binary'],
    [['read_file', { path: 'latin', line: 9 }], 'only 1 lines'],
    [['read_file', { file: 'a' }], 'Invalid input'],
    [['read_file', '{"path": '], 'Invalid input'],
    [['constructor', {}], 'no tool'],
    [edit('latin', 'é', '完'), 'not in UTF-8'],
  ];
  expect(await use(mistakes.map(([call]) => call))).toEqual(mistakes.map(([, text]) => expect.stringContaining(text)));
});

test('a read-only call is offered only the reading tools, and cannot use the others', async () => {
  const { cwd, model, use } = await openScene({ a: 'a' });
  const calls = [
    ['write_file', { path: 'b', content: '' }],
    ['run_command', { command: 'touch b' }],
    edit('a', 'a', 'b'),
  ];
  expect(await use(calls, { access: 'read' })).toEqual(calls.map(() => expect.stringContaining('no tool')));
  expect(model.requests[0].tools.map((tool) => tool.function.name)).toEqual(['list_files', 'search', 'read_file']);
  expect(execFileSync('git', ['status', '--short'], { cwd, encoding: 'utf8' })).toBe('A  a\n');
});

test("runs commands without any provider's key, and bounds their time and output", async () => {
  for (const name of ['GROQ_API_KEY', 'OPENAI_KEY', 'ANTHROPIC_AUTH_TOKEN', 'DB_PASS']) vi.stubEnv(name, `of-${name}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { use } = await openScene();
  const [env, long, slow] = await use([
    ['run_command', { command: 'env; exit 3' }],
    ['run_command', { command: `node -p "'x'.repeat(1e6) + 'end'"` }],
    ['run_command', { command: 'echo begun; sleep 600', timeout: 1 }],
  ]);
  expect(env).toMatch(/^The command exited with 3.*HIVE_ROLE=executor/s);
  expect([env.includes(KEY), env.match(/of-\w+/g)]).toEqual([false, ['of-DB_PASS']]);
  expect(long).toMatch(/is cut\.\nx{1000,16000}end\n$/);
  expect(slow).toBe('The command was stopped after 1 s.\nbegun\n');
});

test('a cancellation ends the command and runs no later tool', async () => {
  const { cwd, model, call, read } = await openScene({ pid: '' });
  const steps = [
    useTool('run_command', { command: 'echo $$ > pid; sleep 600' }),
    useTool('write_file', { path: 'late', content: '' }),
  ];
  model.script({ toolCalls: steps.flatMap(({ toolCalls }) => toolCalls) });
  const stop = new AbortController();
  const result = call({ signal: stop.signal });
  await vi.waitUntil(() => statSync(join(cwd, 'pid')).size, { timeout: 30_000 });
  stop.abort();
  expect((await result).outcome).toBe('failed');
  expect(findProcess(Number(read('pid')))).toBeUndefined();
  expect(existsSync(join(cwd, 'late'))).toBe(false);
  expect(model.requests).toHaveLength(1);
});
