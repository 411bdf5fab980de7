import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { UserFiles } from '../../../src/services/workspace/user-files.ts';
import { repository, sh } from './scene.ts';

test('only the files that changed during a step are named, and each once', async () => {
  const root = repository(
    'touch b c d e; git add .; git commit -qm More; for f in a b c early; do echo x > $f; done; rm d',
  );
  const files = new UserFiles(root);
  const during = async (script) => {
    // File times follow a coarse clock.
    await sleep(20);
    const changedSince = files.watch();
    await sleep(20);
    sh(root, script);
    return (await changedSince()).sort();
  };
  expect(await during('true')).toEqual([]);
  expect(await during('echo y > a; git checkout b; rm e; mkdir new; touch new/ü')).toEqual(['a', 'b', 'e', 'new/ü']);
  expect(await during('echo z > a')).toEqual([]);
});
