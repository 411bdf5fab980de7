import * as z from 'zod';
import { clip } from '../base/text/clip.ts';
import { type Failed, failed, type Passed, passed } from '../core/outcome.ts';
import { splitReply } from './reply-object.ts';

const MAX_RESTATED_CHARACTERS = 50_000;

/** The JSON Schema of what a model must write. */
export function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any', target: 'draft-7' });
}

/** A reply that is nearly right is handed back, so that its content need not be worked out again. */
function toRestate(reply: string, message: string): Failed {
  const feedback = `${message}
You have already done the work. Do not do it again, and use no tool to check it. Restate your last reply in the form \
that is asked for, with the same content. It was:

${clip(reply.trim(), MAX_RESTATED_CHARACTERS)}`;
  return { ...failed('bad_reply', message), feedback };
}

/** Models write null for what they could have left out, and under a strict schema they must. */
function withoutNulls(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value, (_, part: unknown) => part ?? undefined));
}

/** Whether `source` is an attempt at this reply, and not some other object. */
function hasKeyOf(schema: z.ZodType, source: string): boolean {
  const { properties = {}, required = Object.keys(properties) } = jsonSchemaOf(schema);
  return required.some((key) => new RegExp(`\\b${key}\\W?\\s*:`).test(source));
}

export function parseReply<Value>(reply: string, schema: z.ZodType<Value>): Passed<Value> | Failed {
  if (!reply.trim()) return failed('empty', 'The agent replied with nothing.');
  const { object, broken } = splitReply(reply);
  if (broken) {
    const message = `The reply's JSON cannot be read: ${broken.problem}.`;
    return hasKeyOf(schema, broken.source) ? toRestate(reply, message) : failed('bad_reply', message);
  }
  if (object === undefined) {
    return failed('bad_reply', `The reply does not end with a JSON object: ${clip(reply.trim(), 400)}`);
  }
  const asWritten = schema.safeParse(object);
  const parsed = asWritten.success ? asWritten : schema.safeParse(withoutNulls(object));
  if (parsed.success) return passed(parsed.data);
  const problems = parsed.error.issues.map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
  const message = `The reply's JSON is not what was asked for. ${clip(problems.join('; '), 1000)}`;
  // Restating cannot mend what a rule of Hive's own refuses, such as tasks that wait for each other.
  const isOnlyForm = parsed.error.issues.every(({ code }) => code !== 'custom' && code !== 'too_small');
  return isOnlyForm && hasKeyOf(schema, JSON.stringify(object))
    ? toRestate(reply, message)
    : failed('bad_reply', message);
}

export const nonEmpty = z.string().trim().min(1);

/** Models often write null for what they could have left out. */
export function optionalList<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}
