import { expect, test } from 'vitest';
import { refuseUnapproved } from '../../src/core/approvals.ts';
import { Progress } from '../../src/core/progress.ts';
import { LAND, rolePhase, TESTER } from '../../src/core/workflow.ts';

const START = { work: { base: 'c0', commit: 'c0', tree: 't0', offer: 'draft', reply: '' }, rejections: [] };
const VALUES = {
  build: { work: { ...START.work, commit: 'c1', tree: 't1', offer: 'change' } },
  test: { evidence: { checks: [{}], testChanges: [] } },
  review: { reviews: [{}] },
  land: { landed: 'c1' },
};

test.each([
  ['first', 'first second tester reviewer land'],
  ['second', 'first second second tester reviewer land'],
  ['tester', 'first second tester second reviewer land'],
  ['reviewer', 'first second tester reviewer second reviewer land'],
  ['land', 'first second tester reviewer land'],
])('a note during the phase "%s" leads to: %s', (during, order) => {
  const builders = ['first', 'second'].map((name) => ({ ...rolePhase('executor', []), name }));
  const progress = new Progress([...builders, TESTER, rolePhase('reviewer', []), LAND], START);
  const done = [];
  let total = 0;
  for (let phase = progress.next(); phase && done.length < 20; phase = progress.next()) {
    const read = total;
    if (phase.name === during) total = 1;
    progress.pass(phase, VALUES[phase.action], { read, total });
    done.push(phase.name);
  }
  expect(done.join(' ')).toBe(order);
});

test('an approval covers only its own file, and the tests that it was given for', () => {
  const change = { file: 'a.test.js', message: '', tests: ['one', 'two'] };
  const covers = (...approvals) =>
    !refuseUnapproved(
      [change],
      approvals.map((tests) => ({ file: 'a.test.js', tests })),
    );
  expect([covers(), covers(['one']), covers(['one'], ['two']), covers(undefined)]).toEqual([false, false, true, true]);
  expect(refuseUnapproved([change], [{ file: 'b.test.js' }])).toMatchObject({ needsApproval: ['a.test.js'] });
});
