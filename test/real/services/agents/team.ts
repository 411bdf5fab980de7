import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Project } from '../../../support/project.ts';
import { MENDED, RED } from '../../../support/samples.ts';
import { say, startModel } from '../../support/model.ts';

export const reply = (value) => say(JSON.stringify(value));
export const mend = (rig) => [rig.shell(`echo '${MENDED.trim()}' > src/clamp.js`), say('Added the upper bound.')];
export const heard = (request) => JSON.stringify(request.messages);

/** An agent with a home and a model of its own. */
export async function member(rig, ...steps) {
  const model = await startModel();
  // A concurrent test passes its own hook.
  (rig.onTestFinished ?? onTestFinished)(() => model.stop());
  model.script(...steps);
  const home = mkdtempSync(join(tmpdir(), 'home-'));
  return { model, home, settings: await rig.settings({ url: model.url, home }) };
}

/** Each role gets an agent that is named after it. */
export function projectOf(team, files = RED) {
  const roles = Object.keys(team);
  const agents = Object.fromEntries(roles.map((role) => [role, team[role].settings]));
  return new Project({ files, config: { agents, roles: Object.fromEntries(roles.map((role) => [role, role])) } });
}

export function expectVerified(project, result) {
  expect(result).toMatchObject({ code: 0, status: 'verified', failure: null });
  expect(project.git('diff', '--name-only', project.base, result.commit)).toBe('src/clamp.js');
  expect(project.git('show', `${result.commit}:src/clamp.js`)).toBe(MENDED.trim());
}
