// Jest and vitest load a reporter from a path. Their watchers put the class into the slot first.
'use strict';
module.exports = require('./reporter-slot.cjs').slot.Reporter;
