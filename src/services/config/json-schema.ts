import * as z from 'zod';
import { configFile } from './schema.ts';

/** Its name in the built package, next to the code. */
export const SCHEMA_FILE = 'hive.schema.json';

/** Draft 7 is what editors support best. */
export function configJsonSchema(): object {
  return { ...z.toJSONSchema(configFile, { target: 'draft-7', io: 'input' }), title: 'hive.yaml' };
}
