// What the Node tracer is to follow, and how it tells what it saw. See proof/judge/lines.ts for the facts.
'use strict';
// Taken now, since tests replace them.
const { existsSync, mkdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

const folder = process.env.HIVE_NODE_LINES ?? '';
const list = join(folder, 'node.json');
/** @type {{ checkout: string, files: Record<string, { text: string, statements: import('../../../../proof/survey/changed-code.ts').Statement[] }> }} */
const { checkout, files } = folder && existsSync(list) ? JSON.parse(readFileSync(list, 'utf8')) : { files: {} };

/** @param {string} fact */
function isTold(fact) {
  return existsSync(join(folder, 'facts', fact));
}

/** @param {string} fact */
function tell(fact) {
  try {
    if (folder && !isTold(fact)) mkdirSync(join(folder, 'facts', fact));
  } catch {
    // Another process has told it first, or the run is over.
  }
}

module.exports = { checkout, files, tell, isTold };
