import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitReply } from '../../src/steps/reply.ts';

test('finds the object that ends a reply, whatever prose comes before it', () => {
  const forms = fc.constantFrom(['', ''], ['\n```json\n', '\n```\n'], ['\r\n```\r\n', '\r\n```\r\n\r\n']);
  const object = fc.dictionary(fc.string(), fc.jsonValue()).map((value) => JSON.stringify(value, null, 1));
  const property = fc.property(fc.string(), forms, object, (prose, [open, close], json) => {
    expect(splitReply(prose + open + json + close).object).toEqual(JSON.parse(json));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  'They want {"verdict":"pass"} from me. No.',
  '```json\n{"verdict":"pass"}\n```\nBut I changed my mind.',
  '[{"verdict":"pass"}]',
  '{"verdict": "revise", "earlier": {"verdict": "pass"}',
  '{"verdict": "pass", }',
  '}'.repeat(100_000),
])('finds none in case %#', (reply) => {
  expect(splitReply(reply).object).toBeUndefined();
});
