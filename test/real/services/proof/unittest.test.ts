import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';

const TESTS = `import unittest
from calc import add

class Add(unittest.TestCase):
    def test_negatives(self):
        for a in (1, -1):
            with self.subTest(a):
                self.assertEqual(add(a, 0), a)

    def test_zero(self):
        self.assertEqual(add(0, 0), 0)

    @unittest.skip("later")
    def test_skipped(self):
        self.fail()
`;
const MENDED = 'def add(a, b):\n    return a + b\n';
const files = {
  'calc.py': 'def add(a, b):\n    return abs(a) + b\n',
  'tests/test_calc.py': TESTS,
  'tests/test_new.py':
    'import unittest\nimport new\n\nclass New(unittest.TestCase):\n    def test_it(self):\n        pass\n',
};

async function check(change) {
  const config = { checks: { test: 'python3 -m unittest discover -s tests' } };
  const project = new Project({ files, config, tools: ['python3'] });
  project.write({ 'calc.py': MENDED, 'new.py': '', ...change });
  return (await project.hive('check', '--json')).json;
}

test('unittest tells of each test, also of subtests and of files that did not load', async () => {
  expect(await check({})).toMatchObject({
    status: 'checked',
    proof: { redToGreen: ['Add::test_negatives', 'New::test_it'] },
  });
});

test('a newly skipped unittest is noticed', async () => {
  const skipped = TESTS.replace('    def test_zero', '    @unittest.skip("no")\n    def test_zero');
  expect((await check({ 'tests/test_calc.py': skipped })).failure.kind).toBe('tampering');
});
