import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { eventually } from './eventually.ts';
import { Machine } from './machine.ts';
import { APPROVES, MENDS, PLANS, RED, TASK } from './samples.ts';

export const AGENT = fileURLToPath(new URL('scripted-agent.mjs', import.meta.url));
const TURNS = {
  planner: [PLANS],
  executor: [MENDS],
  reviewer: [APPROVES],
  critic: [APPROVES],
  reflector: [{ say: { lessons: [] } }],
};

/**
 * A repository whose agents `ann`, `bob`, `cy` and `di` play `turns`.
 * `config: null` leaves hive.yaml out.
 */
export class Project extends Machine {
  constructor({ files = RED, config = {}, turns = {}, tools = [], env = {} } = {}) {
    super(mkdtempSync(join(tmpdir(), 'project-')), { tools, env });
    writeFileSync(join(this.outside, 'calls.jsonl'), '');
    this.play(turns);
    if (config) this.configure(config);
    this.write(files);
    this.git('init', '-q', '-b', 'main');
    this.base = this.commit('Start');
  }

  configure(config) {
    const scripted = (name) => [name, { type: 'command', command: [process.execPath, AGENT, this.outside, name] }];
    const agents = { ...Object.fromEntries(['ann', 'bob', 'cy', 'di'].map(scripted)), ...config.agents };
    const roles = { planner: 'ann', executor: 'bob', reviewer: 'cy', ...config.roles };
    // Each mutant is one more run of the checks.
    const limits = { mutants: 0, ...config.limits };
    this.write({ 'hive.yaml': JSON.stringify({ checks: { test: 'node --test' }, ...config, agents, roles, limits }) });
  }

  play(turns) {
    writeFileSync(join(this.outside, 'turns.json'), JSON.stringify({ ...TURNS, ...turns }));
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

  /** The result of a run of the sample task, with its exit `code`. */
  async run(...args) {
    const { code, json } = await this.hive('run', TASK, '--json', ...args);
    return { code, ...json };
  }

  /** Starts a command, and returns once an agent in the role has been called. */
  async startUntil(role, args = ['run', TASK, '--json']) {
    const started = this.start(args);
    await eventually(
      () => this.calls(role)[0] ?? Promise.reject(new Error(`No ${role} yet: ${started.output.stderr}`)),
    );
    return started;
  }

  board() {
    return this.json('board', 'list', '--all');
  }
}
