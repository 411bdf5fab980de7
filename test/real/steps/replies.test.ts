// What becomes of agents' replies, in whole runs with scripted command agents.
import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { APPROVES, MENDS, sendsBack, TASK } from '../../support/samples.ts';

const messageOf = (project, { commit }) =>
  project.git('log', '-1', '--format=%B', commit).replace(/\n+Hive-Run: .*/s, '');

test('the prose of a reply stays out of the commit', async () => {
  const project = new Project({ turns: { executor: [{ ...MENDS, say: 'Great question! I fixed it.' }] } });
  expect(messageOf(project, await project.run())).toBe(TASK);
});

test("the executor's subject and body are the commit's, and a revision may change only them", async () => {
  const first = { ...MENDS, say: 'Sure!\n{"subject": "stuff", "body": null}' };
  const second = {
    say: 'Sorry!\n```json\n{"subject": "fix: clamp from above", "body": "High values got through.",}\n```',
  };
  const project = new Project({ turns: { executor: [first, second], reviewer: [sendsBack('Name it.'), APPROVES] } });
  const result = await project.run();
  expect([result.status, messageOf(project, result)]).toEqual([
    'verified',
    'fix: clamp from above\n\nHigh values got through.',
  ]);
});

test('a verdict that is nearly right is handed back to be restated', async () => {
  const nearly = '{"verdict": "pass" "score": 91}';
  const project = new Project({ turns: { reviewer: [{ say: nearly }, APPROVES] } });
  expect((await project.run()).status).toBe('verified');
  const { prompt } = project.calls('reviewer')[1];
  expect(prompt).toMatch(/a comma is missing.*Restate your last reply/s);
  expect(prompt).toContain(`It was:\n\n${nearly}`);
});

test('files from before a short rate limit are the change, even if nothing is added after it', async () => {
  const limited = { ...MENDS, diagnostic: { kind: 'rate_limit', error: 'Slow down', retryAfter: 0 } };
  const project = new Project({ turns: { executor: [limited, { say: 'It was already done.' }] } });
  expect((await project.run()).status).toBe('verified');
});
