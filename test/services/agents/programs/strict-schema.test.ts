import { expect, test } from 'vitest';
import * as z from 'zod';
import { fitsStrictMode, strictSchema } from '../../../../src/services/agents/programs/strict-schema.ts';
import { jsonSchemaOf, nonEmpty, optionalList } from '../../../../src/steps/reply.ts';

test('requires every key, lets an optional one be null, and keeps only the keywords of strict mode', () => {
  const finding = z.object({ line: z.number().optional().catch(undefined) });
  const schema = z.object({ verdict: z.enum(['pass']), summary: nonEmpty, findings: optionalList(finding) });
  const closed = (properties) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  const orNull = (choice) => ({ anyOf: [choice, { type: 'null' }] });
  expect(strictSchema(jsonSchemaOf(schema))).toEqual(
    closed({
      verdict: { type: 'string', enum: ['pass'] },
      summary: { type: 'string' },
      findings: orNull({ type: 'array', items: closed({ line: orNull({ type: 'number' }) }) }),
    }),
  );
});

test('tells the schemas that strict mode cannot hold', () => {
  const values = [optionalList(z.object({ a: nonEmpty })), z.unknown(), z.record(z.string(), z.string())];
  expect(values.map((value) => fitsStrictMode(jsonSchemaOf(z.object({ value }))))).toEqual([true, false, false]);
});
