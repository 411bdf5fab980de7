// Tells of the processes and threads into which the tracer cannot follow.
'use strict';
/** @type {any} */
const childProcess = require('node:child_process');
/** @type {any} */
const threads = require('node:worker_threads');
const { tell } = require('./facts.cjs');

const OTHER_ENGINES = /chrom|firefox|webkit|electron|workerd|\b(deno|bun)\b|\benv -i|NODE_OPTIONS=/i;

/** @param {any[]} args Those of a function that starts a process or a thread. */
function inspect(args) {
  const options = args.find((each) => each?.env || each?.envPairs);
  const env = options?.env === threads.SHARE_ENV ? process.env : (options?.env ?? process.env);
  const pairs = String(options?.envPairs ?? [`HIVE_NODE_LINES=${env.HIVE_NODE_LINES ?? ''}`, env.NODE_OPTIONS]);
  const isTraced = /HIVE_NODE_LINES=[^,]/.test(pairs) && pairs.includes('trace.cjs');
  if (!isTraced || OTHER_ENGINES.test(String(options?.args ?? args[0]))) tell('doubt-node');
}

/**
 * @param {any} owner
 * @param {string} name
 */
function watch(owner, name) {
  owner[name] = new Proxy(owner[name], {
    apply(target, self, args) {
      inspect(args);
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
}

module.exports = { watchChildren };
