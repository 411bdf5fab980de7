import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { MENDED } from '../../../support/samples.ts';
import { say, startModel } from '../../support/model.ts';
import { codexRig } from '../agents/rigs/codex.ts';

test("git reads the borrowed history inside Codex's own sandbox", async ({ onTestFinished }) => {
  const model = await startModel();
  onTestFinished(() => model.stop());
  const looks = 'git status -sb && git diff --stat && git log -1 --format=subject=%s';
  model.script(codexRig.shell(`echo '${MENDED.trim()}' > src/clamp.js; ${looks}`), say('Done.'));
  const codex = await codexRig.settings({ url: model.url, home: mkdtempSync(join(tmpdir(), 'home-')) });
  const project = new Project({ config: { agents: { codex }, roles: { executor: 'codex' } } });
  expect((await project.run()).status).toBe('verified');
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(
    /## main.* M src\/clamp.js.*1 file changed.*subject=Start/,
  );
});
