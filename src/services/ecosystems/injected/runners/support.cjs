// Shared by the watchers that Node runs. Hive copies this folder for each run of a check and adds settings.json.
'use strict';
const { openSync, readFileSync, writeFileSync, writeSync } = require('node:fs');
const { join } = require('node:path');

const HOME = join(__dirname, '../..');
// Taken now, since tests replace the clock.
const { pid } = process;
const now = process.hrtime.bigint;

/** @type {import('../../runner.ts').WatchSettings} */
const settings = JSON.parse(readFileSync(join(HOME, 'settings.json'), 'utf8'));

/** Takes the watchers out of the environment, so that a runner which a test starts as a fixture is not read. */
function stopWatching() {
  for (const [name, text] of Object.entries(settings.added)) {
    const rest = (process.env[name] ?? '').replace(text, '').replace(text.trim(), '');
    if (rest) process.env[name] = rest;
    else delete process.env[name];
  }
}

/** @param {string} runner */
function recordPath(runner) {
  // Loading node:crypto for a name would slow down every test file's process.
  return join(HOME, 'records', runner, `${pid}-${now()}`);
}

/**
 * Opens a new file among the records of a runner, and returns a function that appends a line to it.
 * @param {string} runner
 * @returns {(line: string) => void}
 */
function openRecord(runner) {
  const descriptor = openSync(recordPath(runner), 'a');
  return (line) => writeSync(descriptor, `${line}\n`);
}

/**
 * Tells Hive that this runner can leave files out. Returns the files to keep, if Hive has named any.
 * @param {boolean} [sharesProcess] Whether one test file can change the modules that another sees.
 */
function selectFiles(sharesProcess) {
  if (sharesProcess) writeFileSync(join(HOME, 'records', 'shares-process'), '');
  writeFileSync(join(HOME, 'records', 'selects-files'), '');
  return settings.onlyFiles;
}

/** Matches the title of each test that Hive has named, and of the suites around it. Undefined if it has named none. */
function titlePattern() {
  const titles = settings.onlyTests?.flatMap(({ name }) => name.split(' > '));
  return titles && `(${titles.map((title) => title.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|')})`;
}

module.exports = { settings, titlePattern, stopWatching, openRecord, recordPath, selectFiles };
