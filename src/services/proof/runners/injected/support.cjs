// Shared by the probes that Node runs. Hive copies this folder for each run of a check and adds settings.json.
'use strict';
const { randomUUID } = require('node:crypto');
const { openSync, readFileSync, writeFileSync, writeSync } = require('node:fs');
const { join } = require('node:path');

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
  const descriptor = openSync(join(__dirname, 'records', runner, randomUUID()), 'a');
  return (line) => writeSync(descriptor, `${line}\n`);
}

/** Tells Hive that this runner can leave files out. Returns the files to keep, if Hive has named any. */
function selectFiles() {
  writeFileSync(join(__dirname, 'records', 'selects-files'), '');
  return settings.onlyFiles;
}

module.exports = { settings, removeProbes, openRecord, selectFiles };
