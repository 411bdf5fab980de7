/**
 * Shared by the probes that Node runs. Probes are text, written to a folder for each run of a check, because they are
 * loaded by the project's own programs and must not depend on where Hive is installed.
 */
export const PROBE_SUPPORT = `'use strict';
const { openSync, writeSync } = require('node:fs');
const { randomUUID } = require('node:crypto');
const { join } = require('node:path');
const settings = require('./settings.json');

// Takes the probes out of the environment, so that a runner which a test starts as a fixture is not read.
function claim() {
  for (const [name, text] of Object.entries(settings.added)) {
    const rest = (process.env[name] ?? '').replace(text, '').replace(text.trim(), '');
    if (rest) process.env[name] = rest;
    else delete process.env[name];
  }
}

function openRecord(extension) {
  const descriptor = openSync(join(__dirname, 'records', randomUUID() + extension), 'a');
  return (text) => writeSync(descriptor, text);
}

module.exports = { settings, claim, openRecord };
`;
