import { expect, test } from 'vitest';
import { bodiesOf } from '../../../src/services/proof/changes/test-body.ts';

test.each([
  ['a (b)', "it('a (b)', async (t) => {\r\n  check(1);\r\n\r\n});\r\nit('c', () => {\r\n  other();\r\n});"],
  ['a', 'test("a", () => check(1));'],
  ['a', "// it('a', () => other());\nit('a', function () { check(1); });"],
  ['test_a[1-2]', 'class T:\n    def test_a(self, n):\n        check(1)\n\n    def test_ab(self):\n        other()\n'],
  ['TestA/small', 'func TestA(t *testing.T) {\n\tcheck(1)\n}\n'],
  ['a', '    #[test]\n    fn a() { check(1); }\n'],
  ['a()', '  @Test\n  void a() throws Exception {\n    check(1);\n  }\n'],
])('finds the body of %s in %j', (title, source) => {
  expect(bodiesOf(source, title)).toEqual(['\ncheck(1)\n']);
});
