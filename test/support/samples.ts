export const TASK = 'Make clamp() respect the upper bound';

export const BROKEN = 'exports.clamp = (n, low, high) => Math.max(n, low);\n';
export const MENDED = 'exports.clamp = (n, low, high) => Math.min(Math.max(n, low), high);\n';
export const TESTS = `const { test } = require('node:test');
const assert = require('node:assert');
const { clamp } = require('../src/clamp.js');
test('raises low values', () => assert.equal(clamp(-5, 0, 10), 0));
test('lowers high values', () => assert.equal(clamp(50, 0, 10), 10));
`;

export const RED = { '.gitignore': 'node_modules\n.env\n', 'src/clamp.js': BROKEN, 'test/clamp.test.js': TESTS };
export const GREEN = { ...RED, 'src/clamp.js': MENDED };

export const writes = (write) => ({ write, say: 'Done, and all tests pass.' });
export const runs = (sh) => ({ sh, say: 'Done, and all tests pass.' });
export const adds = (name) => writes({ [`src/${name}.js`]: `exports.${name} = true;\n` });
export const sendsBack = (message) => ({ say: { verdict: 'revise', score: 20, findings: [{ message }] } });

export const MENDS = writes({ 'src/clamp.js': MENDED });
export const PLANS = { say: { summary: 'Add the missing bound.', steps: ['Wrap it in Math.min'] } };
export const APPROVES = { say: { verdict: 'pass', score: 90 } };
export const CRASHES = { crash: 'out of cheese' };
export const HANGS = { hang: true };
