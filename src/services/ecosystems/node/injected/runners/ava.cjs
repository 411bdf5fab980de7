// ava prints TAP only in place of its usual report, so the messages from its workers are read instead.
'use strict';
const { subscribe } = require('node:diagnostics_channel');
const { settings, selectFiles } = require('../../../injected/runners/support.cjs');
const { entry, textOf, atExit, lazyRecorder } = require('./recorder.cjs');

const CRASHES = new Set(['hook-failed', 'internal-error', 'uncaught-exception', 'unhandled-rejection']);

/** @param {any} error */
function describe(error) {
  const details = (error?.formattedDetails ?? []).flatMap((/** @type {any} */ each) => [each.label, each.formatted]);
  return [...details, error?.formattedError ?? textOf(error)].join('\n');
}

/** @param {any} event */
function statusOf({ type, skip, todo, knownFailing }) {
  if (type === 'selected-test') return skip || todo ? 'skipped' : undefined;
  if (type === 'test-passed') return knownFailing ? 'skipped' : 'passed';
  return type === 'test-failed' ? 'failed' : undefined;
}

/** ava takes files and titles as patterns. Hive's would be added to those that the command names. */
function selectTests() {
  if (process.argv.slice(2).some((word) => /^([^-]|-m|--match|--$)/.test(word))) return;
  const [files, titles] = [selectFiles() ?? [], settings.onlyTests?.map(({ name }) => name) ?? []];
  if (!files.some((file) => /[*?[\]{}()!]/.test(file))) process.argv.splice(2, 0, ...files);
  if (!titles.some((title) => /^!|\\/.test(title))) process.argv.push(...titles.map((title) => `--match=${title}`));
}

function install() {
  selectTests();
  const recorder = lazyRecorder()();
  /** @type {Map<string, { file: string, titles: string[] }>} */
  const pending = new Map();

  /** @param {any} message */
  function onMessage(message) {
    // ava's own listener has added the file.
    const event = message?.ava ?? {};
    const { type, testFile: file, title, err } = event;
    const [key, test, status] = [`${file}\0${title}`, { file, titles: [title] }, statusOf(event)];
    if (status) {
      pending.delete(key);
      recorder.test({ ...test, status, message: err && describe(err) });
    } else if (type === 'selected-test') pending.set(key, test);
    else if (type === 'process-exit') recorder.problem('broken', file, 'process.exit() was called.');
    else if (CRASHES.has(type)) recorder.problem('broken', file, describe(err));
  }

  for (const channel of ['worker_threads', 'child_process']) {
    subscribe(channel, (/** @type {any} */ started) =>
      process.nextTick(() => (started.worker ?? started.process).on('message', onMessage)),
    );
  }
  atExit(() => {
    for (const { file, titles } of pending.values()) recorder.problem('broken', file, `"${titles}" did not finish.`);
    recorder.end();
  });
}

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  ownsProcess: () => /[\\/](\.bin[\\/]ava|ava[\\/](entrypoints[\\/])?cli\.m?js)$/.test(entry),
  install(ownsProcess) {
    if (ownsProcess) install();
  },
};

module.exports = watcher;
