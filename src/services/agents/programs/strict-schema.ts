import * as z from 'zod';

/** The keywords that every strict mode knows. Hive checks the others itself when it reads the reply. */
const node = z.object({
  type: z.union([z.string(), z.array(z.string())]).optional(),
  enum: z.array(z.unknown()).optional(),
  anyOf: z.array(z.unknown()).optional(),
  items: z.unknown().optional(),
  properties: z.record(z.string(), z.unknown()).optional(),
  required: z.array(z.string()).default([]),
});

function orNull(schema: Record<string, unknown>): Record<string, unknown> {
  const choices = Array.isArray(schema.anyOf) ? schema.anyOf : [schema];
  const allowsNull = choices.some((choice) => [node.parse(choice).type].flat().includes('null'));
  return allowsNull ? schema : { anyOf: [...choices, { type: 'null' }] };
}

/** Strict mode has no way to say "any value" or "any keys", and a provider refuses a schema that tries. */
export function fitsStrictMode(schema: unknown): boolean {
  const { type, anyOf, items, properties } = node.safeParse(schema).data ?? {};
  if (anyOf) return anyOf.every(fitsStrictMode);
  if (type === 'array') return fitsStrictMode(items);
  if (type === 'object') return properties !== undefined && Object.values(properties).every(fitsStrictMode);
  return type !== undefined;
}

/** Rewrites a JSON Schema for OpenAI's strict mode, in which every key is required. An optional one may be null. */
export function strictSchema(schema: unknown): Record<string, unknown> {
  const { anyOf, items, properties, required, ...rest } = node.parse(schema);
  if (anyOf) return { anyOf: anyOf.map(strictSchema) };
  if (items) return { ...rest, items: strictSchema(items) };
  if (!properties) return rest;
  const entries = Object.entries(properties).map(([key, value]) => {
    const strict = strictSchema(value);
    return [key, required.includes(key) ? strict : orNull(strict)];
  });
  return {
    ...rest,
    properties: Object.fromEntries(entries),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}
