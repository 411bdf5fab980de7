import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { program } from '../../support/conda.ts';

test('actionlint accepts the documented workflow, and refuses it with a typo', async () => {
  const page = readFileSync(new URL('../../../../docs/reference/receipts.md', import.meta.url), 'utf8');
  const [, workflow] = page.match(/```yaml\n(# \.github\/workflows[\s\S]*?)```/);
  const bin = await program('actionlint');
  const lint = (input) => execa(bin, ['-'], { input, reject: false });
  expect(workflow).toContain('hive verify');
  expect(await lint(workflow)).toMatchObject({ exitCode: 0, stdout: '' });
  expect((await lint(workflow.replace('github.head_ref', 'github.head_reff'))).stdout).toContain('head_reff');
});
