import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';

const files = {
  'value.mjs': 'export const value = 1;\n',
  'value.test.mjs': `import { test } from 'node:test';
import { fail } from './node_modules/framework/index.mjs';
import { value } from './value.mjs';
test('passes', () => {});
test('is one', () => value === 1 || fail(40));
`,
  'node_modules/framework/index.mjs': `Error.stackTraceLimit = 100;
export function fail(depth) { if (depth === 0) throw new Error('Not one'); fail(depth - 1); }
`,
};

test("a failure shows its error and the project's frames, and the raw output only where that says more", async () => {
  const project = new Project({ files, config: { checks: { test: 'node --test value.test.mjs' } } });
  project.write({ 'value.mjs': 'export const value = 2;\n' });
  const { stdout } = await project.hive('check');
  expect(stdout).toMatch(/^failed: It does not pass \(check_failed\)/m);
  expect(stdout).toMatch(/Error: Not one\n +at .*\(value\.test\.mjs:5:\d+\)\n +Changed/);
  const [{ findings }] = await project.json('runs');
  expect(findings.at(-1)).toEqual({ message: expect.stringContaining('exited with 1'), supplementary: true });

  project.write({ 'value.mjs': 'export const value = 1; console.error("Cannot go on"); process.exit(3);\n' });
  expect((await project.hive('check')).stdout).toContain('Cannot go on');
});
