// Starts a command confined, and stays to watch it. Arguments: the rules as JSON, then the command.
'use strict';
const { openSync, writeSync } = require('node:fs');

/** @type {import('../protocol.ts').Rules} */
const rules = JSON.parse(process.argv[2] ?? '');
const reportFile = openSync(rules.reportFile, 'a');

/** @param {import('../protocol.ts').Report} report */
function tell(report) {
  writeSync(reportFile, `${JSON.stringify(report)}\n`);
}

const env = Object.fromEntries(
  Object.entries(process.env).map(([name, value]) => [
    name.startsWith(rules.asidePrefix) ? name.slice(rules.asidePrefix.length) : name,
    value,
  ]),
);

try {
  const { supervise } = process.platform === 'darwin' ? require('./macos.cjs') : require('./linux.cjs');
  supervise(rules, process.argv.slice(3), env, tell);
} catch (error) {
  tell({ unable: /** @type {Error} */ (error).message });
  process.exit(1);
}
