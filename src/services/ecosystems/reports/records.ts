import * as z from 'zod';
import { emptyInventory, type Inventory } from '../inventory.ts';
import { type CheckLocation, pathIn } from '../location.ts';

const record = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('begin'), file: z.string() }),
  z.object({ kind: z.literal('end') }),
  z.object({ kind: z.enum(['broken', 'cutShort']), file: z.string(), message: z.string() }),
  z.object({
    kind: z.literal('test'),
    file: z.string(),
    /** Empty where the whole file is the test. */
    titles: z.array(z.string()),
    status: z.enum(['passed', 'failed', 'skipped']),
    message: z.string().optional(),
    inline: z.boolean().optional(),
    flaky: z.boolean().optional(),
  }),
]);

function parseLine(line: string): z.infer<typeof record> {
  try {
    return record.parse(JSON.parse(line));
  } catch {
    return { kind: 'broken', file: '', message: `A result of the runner cannot be read: ${line}` };
  }
}

/** Reads what the watcher in one Node or pytest process wrote. */
export function readRecords(text: string, location: CheckLocation): Inventory {
  const inventory = emptyInventory();
  let unfinished: string | undefined = '';
  for (const entry of text.split('\n').filter(Boolean).map(parseLine)) {
    if (entry.kind === 'end') {
      unfinished = undefined;
      continue;
    }
    const file = pathIn(location, entry.file);
    if (entry.kind === 'begin') unfinished = file;
    else if (entry.kind === 'test') {
      const { titles, status, message, inline, flaky } = entry;
      const name = titles.join(file.endsWith('.py') ? '::' : ' > ') || file;
      inventory.tests.push({ file, name, title: titles.at(-1) ?? file, status, message, inline, flaky });
    } else inventory[entry.kind].push({ file, message: entry.message });
  }
  if (unfinished !== undefined) {
    inventory.broken.push({
      file: unfinished,
      message: 'The process ended before its tests were done.',
      unfinished: true,
    });
  }
  return inventory;
}
