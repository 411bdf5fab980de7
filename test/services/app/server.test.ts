import { expect, test } from 'vitest';
import { lastWordsOf } from '../../../src/services/app/server.ts';

test("a server's last words keep the error and the project's frames, and no library's", () => {
  const library = '  File "/venv/site-packages/django/base.py", line 1, in render\n    return x\n           ^\n';
  const own = '  File "/checkout/views.py", line 2, in book\n    fail()\n';
  const output = `Traceback:\n${library.repeat(50)}${own}${library}KeyError: 1\n    at run (node:internal/main:1:1)`;
  expect(lastWordsOf(output)).toBe(`Traceback:\n${own}KeyError: 1`);
});
