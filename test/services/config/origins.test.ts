import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { withUserConfig } from '../../support/user.ts';

test("config names each value's layer, and shows no value of an agent's env", async () => {
  const agents = { zed: { type: 'command', command: ['zed'], env: { REGION: 'private' } } };
  const project = new Project({
    files: { 'go.mod': '' },
    config: { agents, checks: undefined, limits: { retries: 5 } },
  });
  withUserConfig(project, 'limits: { retries: 4, dayCost: 7 }');
  const [origins, { stdout }] = await Promise.all([project.json('config'), project.hive('config')]);
  const find = (key) => origins.filter((origin) => origin.key === key).map(({ value, source }) => [value, source]);
  expect(find('limits.retries')).toEqual([[5, expect.stringMatching(/hive\.yaml$/)]]);
  expect(find('limits.dayCost')).toEqual([[7, expect.stringMatching(/config\.yaml$/)]]);
  expect(find('limits.minScore')).toEqual([[60, 'default']]);
  expect(find('checks')).toEqual([[{ test: 'go test ./...' }, 'detected']]);
  expect(stdout).toContain('REGION');
  expect(JSON.stringify(origins) + stdout).not.toContain('"private"');
});
