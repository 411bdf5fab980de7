import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { parseReply } from '../../src/steps/reply.ts';
import { splitReply } from '../../src/steps/reply-object.ts';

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
  '{"verdict": revise, "earlier": {"verdict": "pass",}',
  "{'verdict': 'pass'}",
  '{"a":'.repeat(100_000),
  '}'.repeat(100_000),
])('finds none in case %#', (reply) => {
  expect(splitReply(reply).object).toBeUndefined();
});

const verdict = z.object({ verdict: z.enum(['pass', 'revise']), note: z.string().optional() });

test.each([
  '{"verdict": "pass", }',
  'Code like {a: 1} is fine.\n```jsonc\r\n{\r\n  "verdict": "pass", // no 5" brace } here\r\n}\r\n```',
  '{ /* { */ "verdict": "pass", "url": "http://host/*", "list": [1,], }',
  '{"verdict": "pass", "note": null}',
])('reads %j', (reply) => {
  expect(parseReply(reply, verdict)).toEqual({ outcome: 'passed', value: { verdict: 'pass' } });
});

test.each([
  ['{"verdict": "pass" "note": "x"}', 'a comma is missing'],
  ["{verdict: 'pass'}", 'double quotes'],
  ['{"verdict": "pass", "note": "the "sum" call"}', 'a quote inside a text'],
  ['{"verdict": "pass", "note": "one\ntwo"}', 'line break'],
  ['{"verdict": "pass", "note": "C:\\dir"}', 'backslash'],
  ['Use {a: 1}.\n{"verdict": "pass"', 'closing brace'],
  ['{"verdict": "pass"}\nHope that helps.', 'text follows the object'],
  ['{"verdict": "approve"}', 'verdict: Invalid option'],
])('names the fault of %j, and asks for it to be restated', (reply, problem) => {
  const { kind, message, feedback } = parseReply(reply, verdict);
  expect([kind, message]).toEqual(['bad_reply', expect.stringContaining(problem)]);
  expect(feedback).toMatch(/Restate/);
  expect(feedback).toContain(reply);
});

test.each(['Looks good to me.', 'It returns {"total": 1}'])('has nothing to restate in %j', (reply) => {
  expect(parseReply(reply, verdict)).toEqual({ outcome: 'failed', kind: 'bad_reply', message: expect.any(String) });
});
