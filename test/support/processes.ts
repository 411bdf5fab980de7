import { environmentHolds, listProcesses } from '../../src/base/process/table.ts';

/** The live processes that have `text` in their environment. */
export async function processesHolding(text) {
  const found = [];
  for (const entry of listProcesses()) if (await environmentHolds(entry, text)) found.push(entry);
  return found;
}
