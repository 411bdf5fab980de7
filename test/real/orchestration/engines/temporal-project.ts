import { mkdtempSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { eventually } from '../../../support/eventually.ts';
import { HIVE, Machine } from '../../../support/machine.ts';
import { Project } from '../../../support/project.ts';

/** Part of a turn: the agent waits for `release`. */
export const HELD = { sh: 'until [ -e "$OUTSIDE/go" ]; do sleep 0.05; done' };

/** A project on Temporal, with a git remote. Its workers are processes with a home and a clone each. */
export class TemporalProject extends Project {
  constructor(server, options = {}) {
    super({ ...options, env: { TEMPORAL_ADDRESS: server.address, ...options.env } });
    this.server = server;
    // The queue is named after the remote, which keeps the tests on one server apart.
    this.remote = join(this.outside, `${basename(this.outside)}.git`);
    this.queue = `hive-${basename(this.outside).toLowerCase()}`;
    this.git('clone', '-q', '--bare', '.', this.remote);
    this.git('remote', 'add', 'origin', this.remote);
  }

  configure(config) {
    super.configure({ ...config, engine: { type: 'temporal', ...config.engine } });
  }

  start(...args) {
    return endingWithTheTest(super.start(...args));
  }

  clone(env = {}) {
    const machine = new Machine(mkdtempSync(join(this.outside, 'worker-')), {
      env: { TEMPORAL_ADDRESS: this.server.address, ...env },
    });
    this.git('clone', '-q', '--no-local', this.remote, machine.root);
    return machine;
  }

  async startWorker(args = [], machine = this.clone(), bin = HIVE) {
    const worker = endingWithTheTest(machine.start(['worker', ...args], { bin }));
    await eventually(() => expect(worker.output.stderr).toMatch(/is ready|^hive: /m));
    expect(worker.output.stderr).toContain('is ready');
    return { ...worker, machine };
  }

  release(file = 'go') {
    writeFileSync(join(this.outside, file), '');
  }

  onPush(script) {
    writeFileSync(join(this.remote, 'hooks/pre-receive'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** What is left on the remote of Hive's traffic. */
  remoteRefs() {
    return this.git('ls-remote', 'origin', 'refs/hive/*');
  }

  async workflow(command, run, ...args) {
    return this.server.cli('workflow', command, '--workflow-id', `${this.queue}/${run}`, ...args);
  }

  async history(run) {
    return JSON.parse(await this.workflow('show', run, '--output', 'json'));
  }

  /** The history as text, with its payloads decoded. */
  async payloads(run) {
    const decoded = (key, value) => (key === 'data' ? Buffer.from(value, 'base64').toString() : value);
    return JSON.stringify(await this.history(run), decoded);
  }

  async status(run) {
    const { workflowExecutionInfo } = JSON.parse(await this.workflow('describe', run, '--output', 'json'));
    return workflowExecutionInfo.status.replace('WORKFLOW_EXECUTION_STATUS_', '');
  }
}

function endingWithTheTest(started) {
  onTestFinished(() => {
    started.child.kill('SIGKILL');
    return started.ended;
  });
  return started;
}
