// Tells of the processes, threads and machines into which the tracer cannot follow.
'use strict';
/** @type {any} */
const childProcess = require('node:child_process');
const { Socket } = require('node:net');
/** @type {any} */
const threads = require('node:worker_threads');
const { tell } = require('./facts.cjs');

const OTHER_ENGINES = /chrom|firefox|webkit|electron|workerd|\b(deno|bun)\b|\benv -i|NODE_OPTIONS=/i;
/** Programs that run code in a container or on another machine. Their sockets are named after them. */
const ELSEWHERE = /\b(docker|podman|kubectl|ssh)\b/;

/** @param {any[]} args Those of a function that starts a process or a thread. */
function inspect(args) {
  const options = args.find((each) => each?.env || each?.envPairs);
  const env = options?.env === threads.SHARE_ENV ? process.env : (options?.env ?? process.env);
  const pairs = String(options?.envPairs ?? [`HIVE_NODE_LINES=${env.HIVE_NODE_LINES ?? ''}`, env.NODE_OPTIONS]);
  const isTraced = /HIVE_NODE_LINES=[^,]/.test(pairs) && pairs.includes('trace.cjs');
  const words = String(options?.args ?? args[0]);
  if (!isTraced || OTHER_ENGINES.test(words) || ELSEWHERE.test(words)) tell('doubt-node');
}

/** @param {any[]} args */
function inspectConnection(args) {
  const [target] = args.flat();
  const path = target?.path ?? target;
  if (typeof path === 'string' && ELSEWHERE.test(path)) tell('doubt-node');
}

/**
 * @param {any} owner
 * @param {string} name
 */
function watch(owner, name, onCall = inspect) {
  owner[name] = new Proxy(owner[name], {
    apply(target, self, args) {
      onCall(args);
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget) {
      inspect(['', args[1]]);
      return Reflect.construct(target, args, newTarget);
    },
  });
}

function watchChildren() {
  watch(childProcess.ChildProcess.prototype, 'spawn');
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) watch(childProcess, name);
  watch(threads, 'Worker');
  watch(Socket.prototype, 'connect', inspectConnection);
}

module.exports = { watchChildren };
