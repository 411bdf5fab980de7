// Copies the TAP that a test file prints, under node-tap or by itself. The record's first line names the file.
'use strict';
const { writeSync } = require('node:fs');
const { stopWatching, openRecord, selectFiles } = require('../../../injected/runners/support.cjs');
const { ignoreEmitters, hasRunner } = require('./emitters.cjs');
const { entry, textOf } = require('./recorder.cjs');

function begin() {
  stopWatching();
  ignoreEmitters();
  const append = openRecord('tap');
  append(entry);
  process.on('uncaughtExceptionMonitor', (error) => append(`Bail out! ${textOf(error).replace(/\s+/g, ' ')}`));
  return append;
}

/** node-tap gives each test file a process, which ends here before its loaders start if Hive wants other files. */
function leaveIfUnwanted() {
  const isTestFile = entry.startsWith(process.cwd()) && !entry.includes('node_modules');
  if (!isTestFile || (selectFiles()?.includes(entry) ?? true)) return;
  writeSync(1, 'TAP version 13\n1..0 # SKIP\n');
  process.exit(0);
}

/** @type {import('./recorder.cjs').Watcher} */
const watcher = {
  ownsProcess: () => process.env.TAP_CHILD_ID !== undefined,
  install(ownsProcess) {
    // A package's program only passes on what the test files print.
    if (!ownsProcess && (!entry || entry.includes('node_modules'))) return;
    if (ownsProcess) leaveIfUnwanted();
    let append = ownsProcess ? begin() : undefined;
    let [isTap, partial] = [false, ''];
    /** @param {string} line */
    function onLine(line) {
      isTap ||= /^TAP version \d+/.test(line);
      if (isTap && !append && /^\s*(ok\b|not ok\b|# Subtest|1\.\.\d)/.test(line) && !hasRunner()) append = begin();
      append?.(line);
    }
    /** @type {{ write(...args: any[]): boolean }} */
    const stdout = process.stdout;
    const { write } = stdout;
    stdout.write = function (chunk, ...rest) {
      const text = String(chunk);
      if (isTap || text.includes('TAP version')) {
        const lines = (partial + text).split('\n');
        partial = lines.pop() ?? '';
        lines.forEach(onLine);
      }
      return write.call(this, chunk, ...rest);
    };
  },
};

module.exports = watcher;
