// What Hive and the launcher in `injected/` tell each other.
import * as z from 'zod';

export interface Rules {
  /** Real paths of the files and folders that may be written. */
  write: string[];
  /** What may be reached on this machine besides the command's own servers. An abstract socket starts with `@`. */
  ports: number[];
  sockets: string[];
  network: boolean;
  /** This machine's own addresses. */
  addresses: string[];
  memoryBytes: number;
  explain: boolean;
  /** The command's own `NODE_` variables are kept under this prefix, so that they do not act on the launcher. */
  asidePrefix: string;
  /** The file to which the launcher appends one `Report` a line. */
  reportFile: string;
}

const refusal = z.object({ kind: z.enum(['write', 'reach', 'network']), target: z.string() });

export const report = z
  .object({
    /** Why the command was not started. */
    unable: z.string(),
    refused: refusal,
    peakBytes: z.number(),
    outOfMemory: z.boolean(),
  })
  .partial();

export type Refusal = z.infer<typeof refusal>;
export type Report = z.infer<typeof report>;
