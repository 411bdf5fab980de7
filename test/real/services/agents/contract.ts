import { beforeAll, describe, expect, test } from 'vitest';
import { hostEnvironment } from '../../../support/host.ts';
import { CASES } from './cases.ts';
import { openScene } from './scene.ts';
import { recordedCell } from './table.ts';

function cellOf(result) {
  if (typeof result === 'string') return result;
  if (result.outcome === 'failed') return `\`${result.kind}\``;
  return result.value.text ? 'passes' : 'no text';
}

/**
 * Runs one adapter through the cases that all of them share. A rig has:
 * - `name` and `version`, for the table in docs/internals/agent-failures.md;
 * - `agent(settings)`, the adapter, and `settings({ url, home, deny })`, which point it at the scripted model.
 *   With `deny`, the user's own settings forbid the shell command `touch`, or whatever step `rig.forbidden` is;
 * - `read(path)`, `write(path, content)` and `shell(command)`, the model's steps that use the agent's tools;
 * - optionally `install()`; `continues: false` or `countsTokens: false` where it cannot; `silent` if it reports no
 *   activity; `inProcess` if it is no program of its own; `inapplicable`, the cases that cannot arise;
 *   and `usual`, the only cases to run unless HIVE_TEST_MATRIX is set.
 */
export function agentContract(rig) {
  const chosen = (name) => hostEnvironment.HIVE_TEST_MATRIX || !rig.usual || rig.usual.includes(name);
  const cases = Object.entries(CASES).filter(([name]) => chosen(name) && !rig.inapplicable?.includes(name));

  describe(rig.name, () => {
    beforeAll(() => rig.install?.().then(() => {}));

    test.for(cases)('%s', async ([name, run]) => {
      const cell = cellOf(await run(await openScene(rig), rig));
      expect(cell, 'docs/internals/agent-failures.md is stale').toBe(recordedCell(rig, name, cell));
    });
  });
}
