import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bareEnvironment } from './environment.ts';
import { hostEnvironment } from './host.ts';

export const HIVE = fileURLToPath(new URL('../../dist/hive.js', import.meta.url));

/** A home, a PATH and a folder for a repository, in which the built CLI runs. `tools` names further programs. */
export class Machine {
  constructor(outside, { tools = [], env = {} }) {
    this.outside = outside;
    this.root = join(outside, 'my repo');
    this.env = { ...bareEnvironment(outside, hostEnvironment.PATH, tools), ...env };
    mkdirSync(this.root);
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

  /** `ended` gives `code`, `stdout`, `stderr` and, with --json, `json`. `output` grows meanwhile. */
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
    return { child, ended, output };
  }

  hive(...args) {
    return this.start(args).ended;
  }

  async json(...args) {
    return (await this.hive(...args, '--json')).json;
  }
}
