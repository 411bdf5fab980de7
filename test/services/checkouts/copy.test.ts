import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyInto } from '../../../src/services/checkouts/copy.ts';
import { openTree } from '../../../src/services/source/tree.ts';
import { Project } from '../../support/project.ts';

test('a long copy lets the process hear a signal, and ends at it', async () => {
  const project = new Project({ files: { '.gitignore': 'data\n' }, config: null });
  project.write(Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`data/${n}`, ''])));
  const stop = new AbortController();
  const activity = () => setImmediate(() => stop.abort(new Error('Stopped')));
  const [checkout, tree] = [join(project.outside, 'checkout'), await openTree(project.root, project.base)];
  await expect(
    copyInto(checkout, { root: project.root, signal: stop.signal, activity }, ['data'], tree),
  ).rejects.toThrow('Stopped');
  expect(readdirSync(join(checkout, 'data')).length).toBeLessThan(500);
});
