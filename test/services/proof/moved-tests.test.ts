import { expect, test } from 'vitest';
import { ProofProject } from './proof-project.ts';

const HEAD = "const test = require('node:test');\nconst code = require('../code.js');\n";
const FILE = 'test/a.test.js';
const NODE = { checks: { test: `node ${FILE}` } };

test('a test that the code no longer generates can be approved, unlike a written one that it hides', async () => {
  const files = {
    'code.js': 'exports.csv = exports.xml = exports.on = 1;',
    [FILE]: `${HEAD}for (const name in code) test(name + ' renders', () => {});\nif (code.on) test('written', () => {});`,
  };
  const sample = new ProofProject(files, NODE);
  const { value } = await sample.judge({ 'code.js': 'exports.csv = exports.on = 1;' });
  expect(value.testChanges).toMatchObject([{ file: FILE, tests: ['xml renders'] }]);
  expect((await sample.judge({ 'code.js': 'exports.csv = exports.xml = 1; exports.on = 0;' })).kind).toBe('tampering');
});

test('a gate that stops a later runner does not hold an added test', async () => {
  const files = {
    'code.js': '',
    [FILE]: `${HEAD}test('old', () => {});\n`,
    'e2e/b.test.js': `${HEAD}test('later', () => {});\n`,
  };
  const gate = `{ ! grep -q twice code.js || grep -q twice ${FILE}; }`;
  const sample = new ProofProject(files, { checks: { test: `node ${FILE} && ${gate} && node e2e/b.test.js` } });
  const change = { 'code.js': 'exports.twice = () => {};', [FILE]: `${files[FILE]}test('new', () => code.twice());\n` };
  expect((await sample.judge(change)).value).toMatchObject({ testChanges: [], redToGreen: ['new'] });
});

const block = (title, ...lines) => `test('${title}', () => {\n${lines.map((line) => `  ${line}\n`).join('')}});\n`;
const [ONE, TWO] = ['code.is(1);', 'code.is(2);'];

test.each([
  ['retitled', block('uno', ONE) + block('two', TWO), []],
  ['merged', block('both', ONE, TWO), []],
  ['retitled and edited', block('uno', 'code.is(3);') + block('two', TWO), ['one']],
  ['merged behind a condition', block('two', TWO, 'if (false) {', `  ${ONE}`, '}'), ['one']],
  ['merged behind a return', block('two', TWO, 'return;', ONE), ['one']],
  ['retitled and skipped', block('uno', ONE).replace('test', 'test.skip') + block('two', TWO), ['one']],
])('a test that is %s', async (_, tests, held) => {
  const files = { 'code.js': 'exports.is = () => {};', [FILE]: HEAD + block('one', ONE) + block('two', TWO) };
  const { value } = await new ProofProject(files, NODE).judge({ [FILE]: HEAD + tests });
  expect(value.testChanges.flatMap((change) => change.tests)).toEqual(held);
});

test('a deleted test needs approval although another had the same body all along', async () => {
  const files = { 'code.js': 'exports.is = () => {};', [FILE]: HEAD + block('one', ONE) + block('two', ONE) };
  const { value } = await new ProofProject(files, NODE).judge({ [FILE]: HEAD + block('two', ONE) });
  expect(value.testChanges).toMatchObject([{ tests: ['one'] }]);
});
