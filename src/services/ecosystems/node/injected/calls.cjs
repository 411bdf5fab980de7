// Notes which functions a test file calls, where the file has a process or a thread to itself. checkouts/calls.ts reads it.
'use strict';
const { appendFileSync } = require('node:fs');
const { fileURLToPath } = require('node:url');
const { isMainThread, MessagePort } = require('node:worker_threads');

const { stringify } = JSON;
/** @type {Set<string>} */
const calls = new Set();

/**
 * Starts V8's cheapest coverage. Returns what ends it and writes the calls of a test file.
 * @param {string} output
 * @param {(path: string) => boolean} isOwn
 */
function start(output, isOwn) {
  const { Session } = require('node:inspector');
  const session = new Session();
  const { post } = Session.prototype;
  let isOver = false;
  // Taking V8's counters resets them, so they are left to the project as soon as it asks for coverage itself.
  Session.prototype.post = new Proxy(post, {
    apply(target, self, args) {
      isOver ||= /^Profiler\..*Coverage$/.test(args[0]);
      return Reflect.apply(target, self, args);
    },
  });
  /** @type {(...args: unknown[]) => void} */
  const ask = (...args) => Reflect.apply(post, session, args);
  session.connect();
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: false, detailed: false });

  /** @param {import('node:inspector').Profiler.ScriptCoverage} script */
  function noteScript({ url, functions }) {
    const path = url.startsWith('file:') && !url.includes('?') ? fileURLToPath(url) : url;
    // V8 says "get size" and "exports.rate".
    for (const { functionName, ranges } of isOwn(path) ? functions : [])
      if (ranges[0]?.count) calls.add(`${path}#${functionName.replace(/.*[. ]/, '') || '<module>'}`);
  }

  return (/** @type {string} */ file) => {
    if (isOver) return;
    isOver = true;
    ask('Profiler.takePreciseCoverage', (/** @type {unknown} */ error, /** @type {any} */ taken) => {
      if (error) return;
      taken.result.forEach(noteScript);
      try {
        appendFileSync(output, `${stringify({ file, tests: [], calls: [...calls] })}\n`);
      } catch {
        // The run is over. A file without a record may call anything.
      }
    });
  };
}

/**
 * Vitest kills its workers, but each first sends the result of its file.
 * @param {() => (file: string) => void} begin
 */
function followVitest(begin) {
  /** @type {((file: string) => void) | undefined} */
  let finish;
  /** @type {any} */
  let file;
  /** @type {any} */
  const channel = isMainThread ? process : MessagePort.prototype;
  const name = isMainThread ? 'send' : 'postMessage';
  channel[name] = new Proxy(channel[name], {
    apply(target, self, args) {
      const worker = Reflect.get(globalThis, '__vitest_worker__');
      if (worker) finish ??= begin();
      file ??= worker?.current?.file;
      if (/^(pass|fail)$/.test(file?.result?.state)) finish?.(file.filepath);
      return Reflect.apply(target, self, args);
    },
  });
}

/**
 * @param {string} output
 * @param {(path: string | undefined) => boolean} isOwn
 */
function watchCalls(output, isOwn) {
  const entry = process.argv[1] ?? '';
  if (process.env.NODE_V8_COVERAGE || !process.features.inspector) return;
  if (isMainThread && isOwn(entry)) {
    const finish = start(output, isOwn);
    process.on('exit', () => finish(entry));
  } else if (process.env.VITEST && (process.send || !isMainThread)) followVitest(() => start(output, isOwn));
}

module.exports = { calls, watchCalls };
