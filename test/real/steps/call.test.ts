import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';

test("an agent's own search paths outweigh those that Hive was started with", async () => {
  const own = { type: 'command', command: ['/bin/sh', '-c', 'echo "$PATH $PYTHONPATH"'] };
  const agents = { own: { ...own, env: { PATH: '/own/bin', PYTHONPATH: '/own/lib' } } };
  const project = new Project({ config: { agents, roles: { executor: 'own' } }, env: { PYTHONPATH: '/user/lib' } });
  expect((await project.json('Why does clamp() return 50?')).answer).toBe('/own/bin /own/lib');
});
