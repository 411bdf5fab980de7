import * as z from 'zod';

export const findingShape = { message: z.string(), file: z.string().optional(), line: z.number().optional() };
const finding = z.object(findingShape);

export interface Finding extends z.infer<typeof finding> {}
export const findingSchema: z.ZodType<Finding> = finding;
