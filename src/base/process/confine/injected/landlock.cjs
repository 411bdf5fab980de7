// Has the kernel refuse all writes but those that the rules allow. See landlock(7).
'use strict';
const { closeSync, existsSync, fstatSync, openSync } = require('node:fs');
const { call, demand, errorName, struct } = require('./kernel.cjs');

const O_PATH = 0o10000000;
const ASK_VERSION = 1;
const PATH_BENEATH = 1;
const SCOPE_SIGNAL = 2;

const WRITE_FILE = 1 << 1;
const REMOVE_FILE = 1 << 5;
const MAKE_FILE = 1 << 8;
const MAKE_DEVICES = (1 << 6) | (1 << 11);
/** Every right to make or remove something in a folder. */
const MAKE_AND_REMOVE = 0b1_1111_1111 << 4;
const MOVE = 1 << 13;
const TRUNCATE = 1 << 14;

const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty', 'ptmx', 'pts'].map((name) => `/dev/${name}`);
/** Semaphores are files here, and Python's multiprocessing needs them. */
const SHARED_MEMORY = '/dev/shm';

/**
 * @param {number} ruleset
 * @param {string} path
 * @param {number} rights
 */
function allow(ruleset, path, rights) {
  if (!existsSync(path)) return;
  const file = openSync(path, O_PATH);
  const rule = struct(12);
  rule.writeUInt32LE(fstatSync(file).isDirectory() ? rights : rights & (WRITE_FILE | TRUNCATE));
  rule.writeInt32LE(file, 8);
  demand('landlock_add_rule', ruleset, PATH_BENEATH, rule);
  closeSync(file);
}

/**
 * Binds this thread and all that it starts.
 * @param {string[]} writable
 */
function restrictWrites(writable) {
  const version = call('landlock_create_ruleset', 0, 0, ASK_VERSION);
  if (version < 0) {
    const needs =
      'It comes with Linux 5.13 and later, where `landlock` is in the `lsm=` boot option; in Docker, from 23 on.';
    throw new Error(`The kernel offers no Landlock (${errorName(version)}). ${needs}`);
  }
  const handled = WRITE_FILE | MAKE_AND_REMOVE | (version >= 2 ? MOVE : 0) | (version >= 3 ? TRUNCATE : 0);
  const attributes = struct(24);
  attributes.writeUInt32LE(handled);
  attributes.writeUInt32LE(version >= 6 ? SCOPE_SIGNAL : 0, 16);
  const ruleset = demand('landlock_create_ruleset', attributes, attributes.length);
  for (const path of writable) allow(ruleset, path, handled & ~MAKE_DEVICES);
  for (const path of DEVICES) allow(ruleset, path, handled & (WRITE_FILE | TRUNCATE));
  allow(ruleset, SHARED_MEMORY, handled & (WRITE_FILE | TRUNCATE | MAKE_FILE | REMOVE_FILE));
  demand('landlock_restrict_self', ruleset);
  closeSync(ruleset);
}

module.exports = { DEVICES, SHARED_MEMORY, restrictWrites };
