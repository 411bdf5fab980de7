import type * as z from 'zod';

/** Programs print banners and new kinds of event among those that Hive knows. Neither is an error. */
export function parseJson<Value>(schema: z.ZodType<Value>, text: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** A reader of lines that hands on those that are events of this schema. */
export function onEvents<Event>(schema: z.ZodType<Event>, handle: (event: Event) => void): (line: string) => void {
  return (line) => {
    const event = parseJson(schema, line);
    if (event !== undefined) handle(event);
  };
}
