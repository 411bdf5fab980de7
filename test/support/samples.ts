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

/** Passes the sample's tests, and no other test of the upper bound. */
export const SPECIAL = writes({
  'src/clamp.js': 'exports.clamp = (n, low, high) => (n === 50 ? high : Math.max(n, low));\n',
});
export const clampTest = (name, body, path = 'test/high.test.js') => ({
  path,
  content: `${TESTS.split('\n').slice(0, 3).join('\n')}\ntest('${name}', () => ${body});\n`,
});
export const HIGH = clampTest('lowers 11', 'assert.equal(clamp(11, 0, 10), 10)');
export const finds = (verdict, ...tests) => ({
  say: { verdict, score: 70, findings: tests.map((test) => ({ message: 'Some values come out wrong.', test })) },
});
export const examines = (...tests) => ({ say: { tests } });

/** Mends the bug, and adds line 3, which none of the sample's tests runs. */
export const GUARDED = writes({
  'src/clamp.js': `exports.clamp = (n, low, high) => {
  if (low > high) {
    throw new RangeError('The bounds are swapped.');
  }
  return Math.min(Math.max(n, low), high);
};
`,
});
export const SWAPPED = clampTest(
  'refuses swapped bounds',
  'assert.throws(() => clamp(1, 10, 0))',
  'test/swapped.test.js',
);

/** Prints what clamp() makes of a number. */
export const clampProbe = (name, number) => ({
  name,
  run: 'node probes/clamp.js',
  files: [
    { path: 'probes/clamp.js', content: `console.log('gives', require('../src/clamp.js').clamp(${number}, 0, 10))` },
  ],
});
export const probes = (...list) => ({ say: { probes: list } });
/** Passes the sample's tests, and loses the fraction. */
export const ROUNDS = writes({ 'src/clamp.js': MENDED.replace('max(n,', 'max(Math.round(n),') });
