import { totalmem } from 'node:os';
import * as z from 'zod';

const MEGABYTE = 2 ** 20;
const GIGABYTE = 2 ** 30;
const SIZE_HINT = 'must be a size such as 512MB or 8GB';
const REACH_HINT = "must be a port's number or a socket's path";

export const confineSettings = z.union([
  z.boolean(),
  z.strictObject({
    write: z.array(z.string().min(1)).optional().describe('Further files and folders that may be written'),
    reach: z
      .array(z.union([z.int().min(1).max(65_535), z.string().regex(/^[/~@]/, REACH_HINT)], REACH_HINT))
      .optional()
      .describe('Ports and Unix sockets of this machine that may be reached'),
    network: z.boolean().optional().describe('Whether other machines may be reached'),
    memory: z
      .string(SIZE_HINT)
      .regex(/^(?=.*[1-9])\d+(\.\d+)? ?[MGmg][Bb]$/, SIZE_HINT)
      .optional()
      .describe("For all of a command's processes together; 4GB by default, or half of the machine's if that is less"),
  }),
]);

export type ConfineSettings = z.infer<typeof confineSettings>;
export type Allowances = Exclude<ConfineSettings, boolean>;

export function allowancesOf(settings: ConfineSettings | undefined): Allowances {
  return typeof settings === 'object' ? settings : {};
}

export function memoryCap({ memory }: Allowances): number {
  if (memory) return Number.parseFloat(memory) * (/g/i.test(memory) ? GIGABYTE : MEGABYTE);
  return Math.min(4 * GIGABYTE, totalmem() / 2, (process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2);
}

export function sizeOf(bytes: number): string {
  return bytes < GIGABYTE ? `${Math.ceil(bytes / MEGABYTE)}MB` : `${Math.ceil(bytes / GIGABYTE)}GB`;
}
