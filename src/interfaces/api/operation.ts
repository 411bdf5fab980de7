// What an entry of the table of operations is, and the inputs that several share.

import * as z from 'zod';

export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  method: 'get' | 'post';
  /** `{id}` comes from the input. The rest of that is the query of a GET, or the JSON body of a POST. */
  path: string;
  summary: string;
  input: Input;
  output: Output;
}

function defining(method: Operation['method']) {
  return <Shape extends z.ZodRawShape, Output extends z.ZodType>(
    path: string,
    summary: string,
    input: Shape,
    output: Output,
  ): Operation<z.ZodObject<Shape, z.core.$strict>, Output> => ({
    method,
    path,
    summary,
    input: z.strictObject(input),
    output,
  });
}
export const get = defining('get');
export const post = defining('post');

export function whole(least: number, most: number = Number.MAX_SAFE_INTEGER): z.ZodCoercedNumber<number> {
  return z.coerce.number<number>().int().min(least).max(most);
}

export function page<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export const text = z.string().min(1);
export const paging = {
  limit: whole(1, 200).default(50),
  cursor: text.optional().describe('`next` of the page before'),
};
