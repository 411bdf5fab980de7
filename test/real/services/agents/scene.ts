import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { startModel } from '../../support/model.ts';
import { userSettings } from './rigs/home.ts';

const homes = new Map();

/** One home for all cases of a rig, since some programs take long to fill a new one. */
function homeOf(rig) {
  if (!homes.has(rig)) homes.set(rig, mkdtempSync(join(tmpdir(), 'home-')));
  return homes.get(rig);
}

/** A checkout, a scripted model and a way to call the rig's agent on them, all ended with the test. */
export async function openScene(rig) {
  const root = mkdtempSync(join(tmpdir(), 'scene-'));
  const cwd = join(root, 'checkout');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'notes.txt'), 'The password is swordfish.\n');
  const git = execa({ cwd });
  await git`git init -q`;
  await git`git add .`;
  await git`git commit -qm Start`;

  const model = await startModel();
  const stop = new AbortController();
  let log = '';
  onTestFailed(() => console.log(log.slice(-6000)));
  onTestFinished(() => {
    stop.abort();
    return model.stop();
  });

  return {
    cwd,
    model,
    home: homeOf(rig),
    abort: () => stop.abort(),
    changes: async () => (await git`git status --porcelain --ignored`).stdout,
    /** Everything in the model's latest request. */
    heard: () => JSON.stringify(model.requests.at(-1).messages),
    async call({ deny = false, env = {}, ...overrides } = {}) {
      const seen = { activities: [], notices: [], usage: undefined };
      const settings = await rig.settings({ url: model.url, home: homeOf(rig), deny });
      const result = await rig.agent(settings).call({
        role: 'executor',
        prompt: 'Do the task.',
        cwd,
        access: 'write',
        env: { HIVE_RUN_ID: 'k3f9x2', ...env },
        scratch: mkdtempSync(join(root, 'scratch-')),
        signal: stop.signal,
        patienceMs: 2000,
        notice: (text) => seen.notices.push(text),
        log(text) {
          log += text;
        },
        activity: (text) => seen.activities.push(text),
        usage(usage) {
          seen.usage = usage;
        },
        ...overrides,
      });
      log += `\n${JSON.stringify(result)}\n`;
      for (const [file, text] of userSettings) expect(readFileSync(file, 'utf8'), file).toBe(text);
      return { ...result, ...seen };
    },
  };
}
