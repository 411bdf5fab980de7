import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { projectOnForge } from '../../../orchestration/forges/project-on-forge.ts';
import { MENDED, writes } from '../../../support/samples.ts';
import { forgeContract } from './contract.ts';
import { startGitea } from './gitea-server.ts';

forgeContract('Gitea', startGitea, (server) => {
  test("a new LFS file's object is uploaded with its branch", async () => {
    const content = 'A large file.\n';
    const files = {
      'src/clamp.js': MENDED,
      'logo.bin': content,
      '.gitattributes': '*.bin filter=lfs diff=lfs -text\n',
    };
    const { project, forge, header } = await projectOnForge(server(), {
      tools: ['git-lfs'],
      turns: { executor: [writes(files)] },
    });
    project.git('lfs', 'install');
    const run = await project.run('--pr');
    expect(run).toMatchObject({ code: 0, pullRequest: { number: 1 } });
    const oid = createHash('sha256').update(content).digest('hex');
    expect(project.git('show', `${run.commit}:logo.bin`)).toContain(oid);
    const stored = await fetch(`${forge.url}/info/lfs/objects/${oid}`, { headers: [header().split(': ')] });
    expect(await stored.text()).toBe(content);
  });
});
