// Confines a command on Linux without namespaces, which many systems deny to users.
'use strict';
const { spawn } = require('node:child_process');
const { isMember, isOwnGroup, members, memoryBytes } = require('./family.cjs');
const { fileGuards } = require('./files.cjs');
const { ERRORS, call, demand, struct } = require('./kernel.cjs');
const { restrictWrites } = require('./landlock.cjs');
const { MEASURE_EVERY_MS, memoryWatch } = require('./memory.cjs');
const { networkGuards } = require('./network.cjs');
const { holdCalls } = require('./seccomp.cjs');

const [PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS] = [36, 38];
const CAPABILITIES_VERSION = 0x20080522;
/** Those from CAP_CHOWN to CAP_SETUID, and CAP_NET_BIND_SERVICE. Tests that pass as root rely on them. */
const KEPT_CAPABILITIES = 0b100_1111_1111;
const WNOHANG = 1;
const SIGKILL = 9;
const MOST_REFUSALS = 200;
const RLIMIT_FSIZE = 1;
const LARGEST_FILE_BYTES = 4n * 2n ** 30n;

/** Takes from root the rights over the machine itself, such as its clock, its modules and raw sockets. */
function dropCapabilities() {
  const [header, held, kept] = [struct(8), struct(24), struct(24)];
  header.writeUInt32LE(CAPABILITIES_VERSION);
  demand('capget', header, held);
  for (const offset of [0, 4]) kept.writeUInt32LE(held.readUInt32LE(offset) & KEPT_CAPABILITIES, offset);
  demand('capset', header, kept);
}

/** Keeps an endless append from filling the disk. The call fails only where the user's own limit is lower. */
function limitFileSize() {
  const limits = struct(16);
  for (const offset of [0, 8]) limits.writeBigUInt64LE(LARGEST_FILE_BYTES, offset);
  call('setrlimit', RLIMIT_FSIZE, limits);
}

/**
 * Landlock keeps signals inside only from Linux 6.12 on.
 * @type {import('./seccomp.cjs').Guard}
 */
const signalGuard = {
  name: 'kill',
  judge({ int }) {
    const [pid, signal] = [int(0), int(1)];
    if (pid === 0 || signal === 0) return 0;
    if (pid < 0) return pid !== -1 && isOwnGroup(-pid) ? 0 : ERRORS.ESRCH;
    return isMember(pid) === false ? ERRORS.EPERM : 0;
  },
};

/**
 * Collects the processes that have ended. Returns the exit code of `pid` if it is among them, as a shell gives it.
 * @param {number} pid
 */
function reap(pid) {
  const status = struct(4);
  for (;;) {
    const ended = call('wait4', -1, status, WNOHANG);
    if (ended <= 0) return undefined;
    const signal = status.readUInt8(0) & 0x7f;
    if (ended === pid) return signal ? 128 + signal : status.readUInt8(1);
  }
}

/** Once the launcher is gone, nothing would tell these from other processes. */
function killFamily() {
  for (let left = members(); left.length > 0; left = members()) {
    // Not `kill`, which is guarded.
    for (const pid of left) call('tkill', pid, SIGKILL);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    reap(0);
  }
}

/** @type {import('./memory.cjs').Supervise} */
function supervise(rules, [program = '', ...args], env, tell) {
  const noted = new Set();
  /** @param {import('../protocol.ts').Refusal} refused */
  const note = (refused) => {
    if (!noted.has(refused.target) && noted.size < MOST_REFUSALS) tell({ refused });
    if (noted.size < MOST_REFUSALS) noted.add(refused.target);
  };

  demand('prctl', PR_SET_CHILD_SUBREAPER, 1);
  demand('prctl', PR_SET_NO_NEW_PRIVS, 1);
  dropCapabilities();
  limitFileSize();
  restrictWrites(rules.write);
  const judgeNext = holdCalls([...networkGuards(rules, note), ...fileGuards(rules, note), signalGuard]);

  // In a session of its own, so that a signal to its group misses the launcher.
  const { pid } = spawn(program, args, { env, stdio: 'inherit', detached: true });
  if (pid === undefined) throw new Error(`Cannot start ${program}.`);

  // The event loop never runs from here on, so Node leaves the waiting for children to this loop.
  const isOverCap = memoryWatch(rules.memoryBytes, tell);
  let code;
  for (let measured = Date.now(); code === undefined; code ??= reap(pid)) {
    judgeNext(MEASURE_EVERY_MS);
    if (Math.abs(Date.now() - measured) < MEASURE_EVERY_MS) continue;
    if (isOverCap(memoryBytes(rules.memoryBytes))) code = 128 + SIGKILL;
    measured = Date.now();
  }
  killFamily();
  process.exit(code);
}

module.exports = { supervise };
