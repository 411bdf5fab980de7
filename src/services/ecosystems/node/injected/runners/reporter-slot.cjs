'use strict';
const { join } = require('node:path');

/** @type {{ path: string, Reporter?: unknown }} */
const slot = { path: join(__dirname, 'reporter.cjs') };

module.exports = { slot };
