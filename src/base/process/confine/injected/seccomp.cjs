// Has the kernel hold certain system calls until the launcher has judged them. See seccomp_unotify(2).
'use strict';
const { closeSync, openSync, readSync } = require('node:fs');
const { ERRORS, addressOf, call, errorName, numberOf, struct } = require('./kernel.cjs');

/**
 * @typedef {object} Request A system call that is being held.
 * @property {number} thread
 * @property {(index: number) => number} int An argument that is an `int`.
 * @property {(index: number) => bigint} pointer
 * @property {(address: bigint, size: number) => Buffer} read Reads the caller's memory, as far as it is mapped.
 *
 * @typedef {object} Guard
 * @property {import('./kernel.cjs').CallName} name
 * @property {{ argument: number, bits: number }} [when] Holds the call only if the argument has one of these bits.
 * @property {(request: Request) => number} judge Returns 0 to let the call go on, or the number of an error.
 */

const [LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06];
const [ALLOW, HOLD, NO_SUCH_CALL] = [0x7fff0000, 0x7fc00000, 0x50000 | ERRORS.ENOSYS];
/** Offsets in `seccomp_data`. */
const [NUMBER, ARCHITECTURE, ARGUMENTS] = [0, 4, 16];
const NATIVE = process.arch === 'x64' ? 0xc000003e : 0xc00000b7;
const X32_CALLS = 0x40000000;
const [SET_FILTER, NEW_LISTENER, UNINTERRUPTED] = [1, 1 << 3, 1 << 5];
const [RECEIVE, SEND, CONTINUE] = [0xc0502100, 0xc0182101, 1];
const POLLIN = 1;

/** @typedef {[code: number, value: number, skipIfTrue?: number, skipIfFalse?: number]} Instruction */

/**
 * @param {Guard} guard
 * @returns {Instruction[]}
 */
function instructionsOf({ name, when }) {
  const number = numberOf(name);
  if (number === undefined) return [];
  /** @type {Instruction[]} */
  const body = when
    ? [
        [LOAD, ARGUMENTS + 8 * when.argument],
        [IF_ANY_BIT, when.bits, 0, 1],
        [RETURN, HOLD],
        [RETURN, ALLOW],
      ]
    : [[RETURN, HOLD]];
  return [[IF_EQUAL, number, 0, body.length], ...body];
}

/** @param {Guard[]} guards */
function compile(guards) {
  /** @type {Instruction[]} */
  const program = [
    // Calls of another architecture have other numbers, and io_uring does its work without any.
    [LOAD, ARCHITECTURE],
    [IF_EQUAL, NATIVE, 0, 3],
    [LOAD, NUMBER],
    [IF_AT_LEAST, X32_CALLS, 1, 0],
    [IF_EQUAL, numberOf('io_uring_setup') ?? 0, 0, 1],
    [RETURN, NO_SUCH_CALL],
    ...guards.flatMap(instructionsOf),
    [RETURN, ALLOW],
  ];
  // The instructions follow their `sock_fprog`, so that one buffer keeps both alive.
  const filter = struct(16 + 8 * program.length);
  filter.writeUInt16LE(program.length);
  filter.writeBigUInt64LE(addressOf(filter) + 16n, 8);
  program.forEach(([code, value, skipIfTrue = 0, skipIfFalse = 0], index) => {
    filter.set([code, 0, skipIfTrue, skipIfFalse], 16 + 8 * index);
    filter.writeUInt32LE(value, 20 + 8 * index);
  });
  return filter;
}

/**
 * @param {Buffer} notice A `seccomp_notif`.
 * @returns {Request}
 */
function requestOf(notice) {
  const thread = notice.readUInt32LE(8);
  return {
    thread,
    int: (index) => notice.readInt32LE(32 + 8 * index),
    pointer: (index) => notice.readBigUInt64LE(32 + 8 * index),
    read(address, size) {
      const memory = openSync(`/proc/${thread}/mem`, 'r');
      try {
        const bytes = Buffer.allocUnsafe(size);
        return bytes.subarray(0, readSync(memory, bytes, 0, size, address));
      } finally {
        closeSync(memory);
      }
    },
  };
}

/**
 * Binds this thread and all that it starts. So the launcher itself must make none of the guarded calls from here on.
 * Returns a function that judges the next held call, if one comes within so many milliseconds.
 * @param {Guard[]} guards
 * @returns {(milliseconds: number) => void}
 */
function holdCalls(guards) {
  const filter = compile(guards);
  let listener = call('seccomp', SET_FILTER, NEW_LISTENER | UNINTERRUPTED, filter);
  // Linux knows the second flag from 5.19 on.
  if (listener === -ERRORS.EINVAL) listener = call('seccomp', SET_FILTER, NEW_LISTENER, filter);
  if (listener === -ERRORS.EBUSY)
    throw new Error('Hive itself runs in a sandbox that admits no second one: run it outside.');
  if (listener < 0) throw new Error(`The kernel offers no seccomp filters (${errorName(listener)}).`);

  const judges = new Map(guards.map(({ name, judge }) => [numberOf(name), judge]));
  const [waiting, timeout, notice, answer] = [struct(8), struct(16), struct(80), struct(24)];
  waiting.writeInt32LE(listener);
  waiting.writeInt16LE(POLLIN, 4);

  function judgeNotice() {
    try {
      return judges.get(notice.readInt32LE(16))?.(requestOf(notice)) ?? ERRORS.EPERM;
    } catch {
      // What cannot be examined is refused.
      return ERRORS.EPERM;
    }
  }

  return (milliseconds) => {
    timeout.writeUInt32LE(milliseconds * 1e6, 8);
    if (call('ppoll', waiting, 1, timeout) <= 0) return;
    // Receiving and sending fail if the caller was killed or interrupted meanwhile.
    if (call('ioctl', listener, RECEIVE, notice.fill(0)) < 0) return;
    const error = judgeNotice();
    notice.copy(answer, 0, 0, 8);
    answer.writeInt32LE(-error, 16);
    answer.writeUInt32LE(error ? 0 : CONTINUE, 20);
    while (call('ioctl', listener, SEND, answer) === -ERRORS.EINTR);
  };
}

module.exports = { holdCalls };
