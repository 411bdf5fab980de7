import { expect, onTestFinished, test } from 'vitest';
import { passed, rejected } from '../../../src/core/outcome.ts';
import { MergeQueue } from '../../../src/orchestration/merge-queue/queue.ts';
import { openProject } from '../../../src/orchestration/project/project.ts';
import { DEFAULTS } from '../../../src/services/config/schema.ts';
import { Project } from '../../support/project.ts';

const EVIDENCE = { checks: [], redToGreen: [], testChanges: [], notChecked: [] };

/** A queue whose lease is held, so that requests gather. A tree is red if it has both b and d. */
async function heldQueue() {
  const repository = new Project({ files: { README: '' }, config: null });
  repository.git('branch', 'target');
  const project = await openProject(repository.root);
  onTestFinished(() => project.database.close());
  project.leases.take('landing');
  const queue = new MergeQueue(project);
  const proofs = [];
  const added = (commit) =>
    repository
      .filesAt(commit)
      .filter((file) => file !== 'README')
      .join('');
  function request(name, signal = new AbortController().signal) {
    repository.git('switch', '-q', '--detach', repository.base);
    repository.write({ [name]: '' });
    const prove = async ({ candidate }) => {
      proofs.push(added(candidate));
      return /b.*d/.test(added(candidate)) ? rejected('check_failed', 'Red.') : passed(EVIDENCE);
    };
    const commit = repository.commit(name);
    return queue.merge({ branch: 'target', commit, message: name, approvals: [], config: DEFAULTS, signal, prove });
  }
  return { request, proofs, landed: () => added('target'), release: () => project.leases.release('landing') };
}

test('changes that wait together share one proof', async () => {
  const { request, proofs, landed, release } = await heldQueue();
  const outcomes = ['a', 'b', 'c'].map((name) => request(name));
  release();
  expect((await Promise.all(outcomes)).map(({ outcome }) => outcome)).toEqual(['passed', 'passed', 'passed']);
  expect([proofs, landed()]).toEqual([['abc'], 'abc']);
});

test('a red batch is halved until only the change that breaks it goes back', async () => {
  const { request, proofs, landed, release } = await heldQueue();
  const outcomes = ['a', 'b', 'c', 'd'].map((name) => request(name));
  release();
  expect((await Promise.all(outcomes)).map(({ outcome }) => outcome)).toEqual([
    'passed',
    'passed',
    'passed',
    'rejected',
  ]);
  expect([proofs, landed()]).toEqual([['abcd', 'ab', 'abcd', 'abc', 'abcd'], 'abc']);
});

test.each([0, 1])('request %i is cancelled while it waits, and the other still lands', async (index) => {
  const { request, landed, release } = await heldQueue();
  const cancel = new AbortController();
  const outcomes = ['a', 'b'].map((name, at) => request(name, at === index ? cancel.signal : undefined));
  cancel.abort(new Error('Cancelled.'));
  await expect(outcomes[index]).rejects.toThrow('Cancelled.');
  release();
  await outcomes[1 - index];
  expect(landed()).toBe(['b', 'a'][index]);
});
