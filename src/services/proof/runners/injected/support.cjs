// Shared by the probes that Node runs. Hive copies this folder for each run of a check and adds settings.json.
'use strict';
const { openSync, readFileSync, writeFileSync, writeSync } = require('node:fs');
const { join } = require('node:path');

// Taken now, since tests replace the clock.
const { pid } = process;
const now = process.hrtime.bigint;

/** @type {import('../runner.ts').ProbeSettings} */
const settings = JSON.parse(readFileSync(join(__dirname, 'settings.json'), 'utf8'));

/** Takes the probes out of the environment, so that a runner which a test starts as a fixture is not read. */
function removeProbes() {
  for (const [name, text] of Object.entries(settings.added)) {
    const rest = (process.env[name] ?? '').replace(text, '').replace(text.trim(), '');
    if (rest) process.env[name] = rest;
    else delete process.env[name];
  }
}

/**
 * Opens a new file among the records of a runner, and returns a function that appends a line to it.
 * @param {string} runner
 * @returns {(line: string) => void}
 */
function openRecord(runner) {
  // Loading node:crypto for a name would slow down every test file's process.
  const descriptor = openSync(join(__dirname, 'records', runner, `${pid}-${now()}`), 'a');
  return (line) => writeSync(descriptor, `${line}\n`);
}

/** Tells Hive that this runner can leave files out. Returns the files to keep, if Hive has named any. */
function selectFiles() {
  writeFileSync(join(__dirname, 'records', 'selects-files'), '');
  return settings.onlyFiles;
}

module.exports = { settings, removeProbes, openRecord, selectFiles };
