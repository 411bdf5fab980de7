import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { say } from '../../support/model.ts';
import { agentContract } from './contract.ts';
import { hermesRig } from './rigs/hermes.ts';
import { openScene } from './scene.ts';

agentContract(hermesRig);

/** The pinned Hermes behind a launcher like its installer's. With `isBroken`, the bootstrap finds no Hermes. */
async function launched(settings, isBroken = false) {
  const { folder } = await hermesRig.install();
  const packages = join(folder, 'lib', readdirSync(join(folder, 'lib'))[0], 'site-packages');
  const script = fileURLToPath(new URL('rigs/hermes_launcher.py', import.meta.url));
  const bin = join(mkdtempSync(join(tmpdir(), 'bin-')), 'hermes');
  writeFileSync(bin, `#!/bin/sh\nexec '${folder}/bin/python' -I '${script}' "$@"\n`, { mode: 0o755 });
  return { ...settings, bin, env: { ...settings.env, HERMES_PACKAGES: isBroken ? tmpdir() : packages } };
}

test("works through the bootstrap of the installer's launcher", async () => {
  const settings = async (scene) => launched(await hermesRig.settings(scene));
  const { model, call } = await openScene({ ...hermesRig, settings });
  model.script(say('Done.'));
  expect(await call()).toMatchObject({ outcome: 'passed', value: { text: 'Done.' } });
});

test('doctor passes a Hermes only if the driver can load it', async () => {
  const settings = await hermesRig.settings({ url: 'http://127.0.0.1:1', home: mkdtempSync(join(tmpdir(), 'home-')) });
  const agents = { sound: await launched(settings), broken: await launched(settings, true) };
  const { json } = await new Project({ config: { agents } }).hive('doctor', '--json');
  expect(json.findings.filter(({ subject }) => /sound|broken/.test(subject))).toMatchObject([
    { subject: 'agent sound', level: 'ok' },
    { subject: 'agent broken', level: 'problem', message: expect.stringContaining("No module named 'hermes_cli'") },
  ]);
});
