import { expect, test } from 'vitest';
import { errorsIn, hasChanged, regressionsIn } from '../../../src/services/app/judge.ts';

const visit = (more) => ({ status: 200, faults: [], failedRequests: [], text: 'a', ...more });
const visits = (before, after) => ({ before: before.map(visit), after: after.map(visit) });
const status = (code) => [{ status: code }, { status: code }];
const faults = (...lists) => lists.map((list) => ({ faults: list }));

test.each([
  ['a page that breaks', status(200), status(500), 1],
  ['a page that is gone', status(200), status(404), 1],
  ['a new page that breaks', status(404), status(500), 1],
  ['a new page', status(404), status(200), 0],
  ['a page that broke before too', status(500), status(503), 0],
  ['a page that broke once', status(200), [{ status: 500 }, {}], 0],
  ['a page that now breaks on the base too', [{}, { status: 500 }], status(500), 0],
  ['a new error', faults([], []), faults(['x'], ['x']), 1],
  ['an error that the base has at times', faults([], ['x']), faults(['x'], ['x']), 0],
  ['an old error in a file with a new digest', faults(['GET /a-1f3.js: 404']), faults(['GET /a-9c2.js: 404']), 0],
  ['an error without a base', [], faults(['x']), 0],
])('%s', (_, before, after, count) => {
  expect(regressionsIn(visits(before, after))).toHaveLength(count);
});

test('a missing picture is named and refuses nothing, nor does a page that the executor removed', () => {
  const missing = visits([{}], [{ failedRequests: ['GET /a.png: 404'] }]);
  expect([errorsIn(missing), regressionsIn(missing)]).toEqual([['GET /a.png: 404'], []]);
  expect(regressionsIn(visits(status(200), status(404)), true)).toEqual([]);
});

test.each([
  [[{}], [{}], {}, false],
  [[{}, {}], [{}, {}], { fromBase: true }, true],
  [[{}, {}], [{}, {}], { fromBase: true, fromItself: true }, null],
  [[{ text: '10:00' }, { text: '10:07' }], [{ text: '10:07' }, { text: '10:07' }], { fromBase: true }, null],
  [status(404), [{ text: '1' }, { text: '2' }], { fromBase: true }, true],
  [[], [{}], {}, null],
])('%j against %j, with looks that differ in %j', (before, after, looks, changed) => {
  expect(hasChanged(visits(before, after), looks)).toBe(changed);
});
