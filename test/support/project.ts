import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bareEnvironment } from './environment.ts';
import { hostEnvironment } from './host.ts';
import { APPROVES, MENDS, PLANS, RED, TASK } from './samples.ts';

export const HIVE = fileURLToPath(new URL('../../dist/hive.js', import.meta.url));
const AGENT = fileURLToPath(new URL('scripted-agent.mjs', import.meta.url));
const TURNS = {
  planner: [PLANS],
  executor: [MENDS],
  reviewer: [APPROVES],
  critic: [APPROVES],
  reflector: [{ say: { lessons: [] } }],
};

/**
 * A repository with a home of its own, driven through the built CLI. Its agents `ann`, `bob`, `cy` and `di` play `turns`.
 * `config: null` leaves hive.yaml out; `tools` names further programs for its PATH.
 */
export class Project {
  constructor({ files = RED, config = {}, turns = {}, tools = [], env = {} } = {}) {
    this.outside = mkdtempSync(join(tmpdir(), 'project-'));
    this.root = join(this.outside, 'my repo');
    this.env = { ...bareEnvironment(this.outside, hostEnvironment.PATH, tools), ...env };
    writeFileSync(join(this.outside, 'calls.jsonl'), '');
    this.play(turns);
    mkdirSync(this.root);
    if (config) this.configure(config);
    this.write(files);
    this.git('init', '-q', '-b', 'main');
    this.base = this.commit('Start');
  }

  configure(config) {
    const scripted = (name) => [name, { type: 'command', command: [process.execPath, AGENT, this.outside, name] }];
    const agents = { ...Object.fromEntries(['ann', 'bob', 'cy', 'di'].map(scripted)), ...config.agents };
    const roles = { planner: 'ann', executor: 'bob', reviewer: 'cy', ...config.roles };
    this.write({ 'hive.yaml': JSON.stringify({ checks: { test: 'node --test' }, ...config, agents, roles }) });
  }

  play(turns) {
    writeFileSync(join(this.outside, 'turns.json'), JSON.stringify({ ...TURNS, ...turns }));
  }

  write(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      writeFileSync(join(this.root, path), text, { mode: String(text).startsWith('#!') ? 0o755 : 0o644 });
    }
  }

  read(path) {
    return readFileSync(join(this.root, path), 'utf8');
  }

  git(...args) {
    const { status, stdout, stderr } = spawnSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}`);
    return stdout.trimEnd();
  }

  commit(message) {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }

  filesAt(commit) {
    return this.git('ls-tree', '-r', '--name-only', commit).split('\n');
  }

  calls(role?) {
    const lines = readFileSync(join(this.outside, 'calls.jsonl'), 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line)).filter((call) => role === undefined || call.role === role);
  }

  /** `ended` gives `code`, `stdout`, `stderr` and, with --json, `json`. */
  start(args, { cwd = this.root, input = '', bin = HIVE } = {}) {
    const child = spawn(process.execPath, [bin, ...args], { cwd, env: this.env });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.on('error', () => {}).end(input);
    const ended = new Promise((resolve) => child.on('close', resolve)).then((code) => {
      const json = args.includes('--json') && code !== null ? JSON.parse(output.stdout) : undefined;
      return { code, ...output, json };
    });
    return { child, ended };
  }

  hive(...args) {
    return this.start(args).ended;
  }

  async json(...args) {
    return (await this.hive(...args, '--json')).json;
  }

  /** The result of a run of the sample task, with its exit `code`. */
  async run(...args) {
    const { code, json } = await this.hive('run', TASK, '--json', ...args);
    return { code, ...json };
  }

  board() {
    return this.json('board', 'list', '--all');
  }
}
