// The calls into Linux that Node does not offer.
'use strict';
const { errno: ERRORS } = require('node:os').constants;

function loadKoffi() {
  try {
    return require('koffi');
  } catch {
    throw new Error('The package koffi is missing: install Hive again with its optional dependencies.');
  }
}

const koffi = loadKoffi();
const libc = koffi.load(null);
const rawSyscall = libc.func('long syscall(long, long, long, long, long, long)');

/** The numbers of system calls, on x64 and on arm64. Null where one does not exist. */
const NUMBERS = {
  capget: [125, 90],
  capset: [126, 91],
  chmod: [90, null],
  chown: [92, null],
  connect: [42, 203],
  creat: [85, null],
  fchmod: [91, 52],
  fchmodat: [268, 53],
  fchmodat2: [452, 452],
  fchown: [93, 55],
  fchownat: [260, 54],
  fremovexattr: [199, 16],
  fsetxattr: [190, 7],
  futimesat: [261, null],
  getxattr: [191, 8],
  io_uring_setup: [425, 425],
  ioctl: [16, 29],
  kill: [62, 129],
  landlock_add_rule: [445, 445],
  landlock_create_ruleset: [444, 444],
  landlock_restrict_self: [446, 446],
  lchown: [94, null],
  lremovexattr: [198, 15],
  lsetxattr: [189, 6],
  mkdir: [83, null],
  mkdirat: [258, 34],
  open: [2, null],
  openat: [257, 56],
  ppoll: [271, 73],
  prctl: [157, 167],
  removexattr: [197, 14],
  removexattrat: [466, 466],
  rename: [82, null],
  renameat: [264, 38],
  renameat2: [316, 276],
  rmdir: [84, null],
  seccomp: [317, 277],
  sendmmsg: [307, 269],
  sendmsg: [46, 211],
  sendto: [44, 206],
  setrlimit: [160, 164],
  setxattr: [188, 5],
  setxattrat: [463, 463],
  tkill: [200, 130],
  truncate: [76, 45],
  unlink: [87, null],
  unlinkat: [263, 35],
  utime: [132, null],
  utimensat: [280, 88],
  utimes: [235, null],
  wait4: [61, 260],
};

/** @typedef {keyof typeof NUMBERS} CallName */

const column = ['x64', 'arm64'].indexOf(process.arch);
if (column < 0) throw new Error(`That needs an x64 or arm64 processor, and this is ${process.arch}.`);

/** @param {CallName} name */
function numberOf(name) {
  return NUMBERS[name][column] ?? undefined;
}

/**
 * Memory that the kernel can be pointed to. A small `Buffer.alloc` lies in V8's heap, where it may move.
 * @param {number} size
 */
function struct(size) {
  return Buffer.allocUnsafeSlow(size).fill(0);
}

/**
 * @param {Buffer} buffer
 * @returns {bigint}
 */
function addressOf(buffer) {
  return koffi.address(buffer);
}

/**
 * Returns the call's result, or the negative number of its error.
 * @param {CallName} name
 * @param {(number | Buffer)[]} args
 */
function call(name, ...args) {
  const words = [0, 1, 2, 3, 4].map((index) => args[index] ?? 0);
  const result = Number(
    rawSyscall(numberOf(name), ...words.map((word) => (typeof word === 'number' ? word : addressOf(word)))),
  );
  return result < 0 ? -koffi.errno() : result;
}

/** @param {number} result */
function errorName(result) {
  return Object.entries(ERRORS).find(([, number]) => number === -result)?.[0] ?? String(result);
}

/**
 * @param {CallName} name
 * @param {(number | Buffer)[]} args
 */
function demand(name, ...args) {
  const result = call(name, ...args);
  if (result < 0) throw new Error(`The system call ${name} failed with ${errorName(result)}.`);
  return result;
}

module.exports = { ERRORS, addressOf, call, demand, errorName, numberOf, struct };
