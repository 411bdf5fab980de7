import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refuse, say } from '../../support/model.ts';
import { opencodeAcpRig as acpRig } from './rigs/acp.ts';
import { apiRig } from './rigs/api.ts';
import { codexRig } from './rigs/codex.ts';
import { opencodeRig } from './rigs/opencode.ts';
import { openScene } from './scene.ts';

/** One pixel. */
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

async function callWithPicture(rig, ...answers) {
  const { cwd, model, call } = await openScene(rig);
  const path = join(cwd, 'mock up.png');
  writeFileSync(path, PNG, 'base64');
  model.script(...answers);
  const result = await call({ images: [{ path, mediaType: 'image/png' }] });
  return { result, sawPicture: model.bodies.at(-1).includes(PNG.slice(0, 20)) };
}

test.each(Object.entries({ codexRig, opencodeRig, acpRig, apiRig }))(
  '%s sends a picture to its model',
  async (_, rig) => {
    expect(await callWithPicture(rig, say('Seen.'))).toMatchObject({ result: { outcome: 'passed' }, sawPicture: true });
  },
);

test('the api agent goes on without pictures where its model takes none, and says so', async () => {
  const refusal = refuse(400, 'invalid_request_error', 'unknown variant `image_url`');
  expect(await callWithPicture(apiRig, refusal, say('Done.'))).toMatchObject({
    result: { outcome: 'passed', notices: [expect.stringContaining('no attached picture')] },
    sawPicture: false,
  });
});
