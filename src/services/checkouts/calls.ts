// Reads which functions the watchers in Node and Python saw called: one file for each process, with a line of JSON for each caller.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { identityOf } from '../ecosystems/inventory.ts';
import { type CheckLocation, pathIn } from '../ecosystems/location.ts';
import { ANY, CALLS } from './uses.ts';

export const callerSchema = z.object({
  /** A test file. `*` stands for any test, as where a call was made on import or for a cache. */
  file: z.string(),
  /** The tests that made the calls. With none, they count for the whole file. */
  tests: z.array(z.string()),
  /** A function is `FILE#NAME`, a source that was read is `FILE#`, and a program that Hive could not follow is `*`. */
  calls: z.array(z.string()),
});
export type Caller = z.infer<typeof callerSchema>;

function joinEqual(callers: Caller[]): Caller[] {
  const joined = new Map<string, Caller>();
  for (const caller of callers) {
    const key = [caller.file, ...caller.tests].join('\0');
    joined.set(key, { ...caller, calls: [...new Set([...(joined.get(key)?.calls ?? []), ...caller.calls])] });
  }
  // What is called for any test need not be listed for each.
  const forAny = new Set(joined.get(ANY)?.calls);
  return [...joined.values()].map((caller) =>
    caller.file === ANY ? caller : { ...caller, calls: caller.calls.filter((called) => !forAny.has(called)) },
  );
}

function callIn(location: CheckLocation, called: string): string {
  // The program of a program is not followed.
  if (called.startsWith('!')) return ANY;
  const own = called.replace(`${location.directory}/`, '');
  const file = own.replace(/##?[^#]*$/, '');
  // A script that git does not have may be built from any other.
  return own.endsWith('#') || file.endsWith('.py') || location.files.has(file) ? own : ANY;
}

/** A test's program tells by which keys the test knows it. Among the test's calls it is `!NUMBER KEY`. */
const lineSchema = callerSchema.extend({ startedAs: z.array(z.string()).optional() });
type Line = z.infer<typeof lineSchema>;

/** Gives each test the calls of the programs that it started. One that told nothing may have called anything. */
function withProgramsCalls(lines: Line[]): Caller[] {
  const callers = lines.filter(({ startedAs }) => !startedAs);
  const programs = new Map<string, Line[]>();
  for (const line of lines)
    for (const key of line.startedAs ?? []) (programs.get(key) ?? programs.set(key, []).get(key))?.push(line);
  const starts = [...new Set(callers.flatMap(({ calls }) => calls.filter((called) => called.startsWith('!'))))];
  const keys = starts.map((start) => start.slice(start.indexOf(' ') + 1));
  const callsByStart = new Map(
    keys.map((key, index) => {
      const told = programs.get(key) ?? [];
      const haveAllTold = told.length >= keys.filter((other) => other === key).length;
      return [starts[index], haveAllTold ? [...new Set(told.flatMap(({ calls }) => calls))] : [ANY]];
    }),
  );
  return callers.map((caller) => ({
    ...caller,
    calls: [...new Set(caller.calls.flatMap((called) => callsByStart.get(called) ?? called))],
  }));
}

export function readCallers(folder: string, location: CheckLocation): Caller[] | undefined {
  const lines = readdirSync(folder)
    .filter((name) => name.startsWith(CALLS))
    // A process that was killed may have left its last line unfinished.
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1))
    .map((line) => lineSchema.parse(JSON.parse(line)));
  const callers = withProgramsCalls(lines).map(({ file, tests, calls }) => ({
    file: file ? pathIn(location, file) : ANY,
    tests,
    calls: calls.map((called) => callIn(location, called)),
  }));
  return callers.length > 0 ? joinEqual(callers) : undefined;
}

export function testsOf({ file, tests }: Pick<Caller, 'file' | 'tests'>): string[] {
  return tests.map((name) => identityOf({ file, name }));
}

/** What tests called on an earlier run gives way to `fresh`, once all of them have run again. */
export function mergeCallers(old: Caller[] = [], fresh: Caller[] = []): Caller[] {
  const again = new Set(fresh.flatMap(testsOf));
  const kept = old.filter((caller) => caller.tests.length === 0 || !testsOf(caller).every((test) => again.has(test)));
  return joinEqual([...kept, ...fresh]);
}
