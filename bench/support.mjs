import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';

export const here = (name) => join(import.meta.dirname, name);
export const HIVE = here('../dist/hive.js');
export const AGENT = here('agent.sh');

const root = mkdtempSync(join(tmpdir(), 'hive-bench-'));
const started = [];
process.on('exit', () => {
  for (const child of started) child.kill();
  rmSync(root, { recursive: true, force: true });
});
export const scratch = (name) => join(root, name);

// Nothing that is measured sees the developer's agents, keys or settings.
const env = { PATH: scratch('bin'), HOME: scratch('home') };
for (const folder of Object.values(env)) mkdirSync(folder);
symlinkSync(process.execPath, join(env.PATH, 'node'));
for (const tool of ['sh', 'git', 'cat', 'sleep']) symlinkSync(which.sync(tool), join(env.PATH, tool));
writeFileSync(join(env.HOME, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n');

/** Returns milliseconds. A command that fails ends the benchmark, so no figure comes from a run that did less. */
export function time(cwd, [program, ...args], { input, exitCode = 0, ...more } = {}) {
  const begun = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { cwd, input, env: { ...env, ...more }, maxBuffer: 1e9 });
  if (status !== exitCode) throw new Error(`${program} ${args.join(' ')}: ${error ?? stderr.toString().slice(-2000)}`);
  return performance.now() - begun;
}

/** Starts a program that stays, and waits until it prints `ready`. */
export async function start(cwd, [program, ...args], ready, more) {
  // To a file, since nothing would read a pipe while `time` blocks.
  const log = join(mkdtempSync(scratch('log-')), 'log');
  const output = openSync(log, 'w');
  const child = spawn(program, args, { cwd, env: { ...env, ...more }, stdio: ['ignore', output, output] });
  const ended = once(child, 'exit');
  closeSync(output);
  started.push(child);
  while (!ready.test(readFileSync(log, 'utf8'))) {
    if (child.exitCode !== null) throw new Error(`${program}: ${readFileSync(log, 'utf8')}`);
    await sleep(50);
  }
  return { stop: () => child.kill() && ended };
}

/** The time and Hive's own peak memory in MB. */
export function weigh(cwd, args, more) {
  const report = `process.on('exit', () => fs.writeFileSync(${JSON.stringify(scratch('peak'))}, '' + process.resourceUsage().maxRSS))`;
  writeFileSync(scratch('peak.cjs'), `const fs = require('node:fs'); ${report}`);
  const ms = time(cwd, ['node', '--require', scratch('peak.cjs'), HIVE, ...args], more);
  return { ms, mb: Number(readFileSync(scratch('peak'), 'utf8')) / 1024 };
}

/** Runs the contenders in turn, after one round to warm up, and returns each one's median. */
export function medians(contenders, rounds) {
  const table = Array.from({ length: rounds + 1 }, () => contenders.map((run) => run())).slice(1);
  return contenders.map((_, column) => table.map((row) => row[column]).sort((a, b) => a - b)[rounds >> 1]);
}

export function repository(name, { extraFiles = 0, check = 'node --test test', agent = ['sh', AGENT], config } = {}) {
  const files = {
    'hive.yaml': JSON.stringify({
      agents: { agent: { type: 'command', command: agent } },
      checks: { test: check },
      limits: { mutants: 0 },
      ...config,
    }),
    '.gitignore': '.sandcastle\n',
    'notes/README': '',
    'src/clamp.js': 'exports.clamp = (n) => Math.min(n, 10);\n',
    'test/clamp.test.js': `require('node:test').test('clamps', () => require('node:assert').equal(require('../src/clamp.js').clamp(50), 10));\n`,
  };
  for (let n = 0; n < extraFiles; n++) files[`data/${n % 500}/${n}.txt`] = `${n}\n`;
  return repositoryOf(name, files);
}

export function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export function repositoryOf(name, files) {
  const folder = scratch(name);
  write(folder, files);
  time(folder, ['sh', '-c', 'git init -q -b main && git add -A && git commit -qm Start && git repack -adq']);
  return folder;
}

export function addTasks(folder, count) {
  const input = Array.from({ length: count }, (_, n) => `- [ ] task ${n}\n`).join('');
  time(folder, ['node', HIVE, 'board', 'import', '-'], { input });
}
