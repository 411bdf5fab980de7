import { expect, test } from 'vitest';
import { withoutComments } from '../../../src/base/text/markdown.ts';

test.each([
  ['a <!-- b --> c', 'a  c'],
  ['<details><!-- a -->b<!-- c\n\nd -->e', '<details>be'],
  ['a\n\n<!-- never closed\n\nb', 'a\n\n'],
  ['\\`<!-- a -->\\`', '\\`\\`'],
])('a browser hides the comments of %j', (text, shown) => {
  expect(withoutComments(text)).toBe(shown);
});

test.each(['`<!-- a -->`', '~~~\n<!-- a -->\n~~~', '    <!-- a -->', '````\n```\n<!-- a -->\n````'])(
  'the code %j holds no comment',
  (text) => expect(withoutComments(text)).toBe(text),
);
