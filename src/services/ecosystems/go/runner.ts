import { join } from 'node:path';
import * as z from 'zod';
import { filesNamed } from '../../source/tree.ts';
import { emptyInventory, type Inventory, mergeInventories, type TestResult } from '../inventory.ts';
import { readFolder } from '../reports/read-folder.ts';
import type { Runner } from '../runner.ts';

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  Test: z.string().optional(),
  Output: z.string().optional(),
  /** The compiler's output belongs to a build, which a package's failure then names. */
  ImportPath: z.string().optional(),
  FailedBuild: z.string().optional(),
});
type Event = z.infer<typeof eventSchema>;

const STATUSES: Record<string, TestResult['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };

function parentsOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}

function readTests(file: string, events: Event[]): TestResult[] {
  const outputs = new Map<string, string>();
  for (const { Test = '', Output = '' } of events) outputs.set(Test, (outputs.get(Test) ?? '') + Output);
  // A test fails with its subtests. Naming both would make one failure two.
  const parents = new Set(events.flatMap(({ Action, Test = '' }) => (Action === 'fail' ? parentsOf(Test) : [])));
  return events.flatMap(({ Action, Test: name = '' }) => {
    const status = Action === 'fail' && parents.has(name) ? 'passed' : STATUSES[Action];
    if (!name || !status) return [];
    const message = status === 'failed' ? outputs.get(name) : undefined;
    return [{ file, name, title: name, status, message, package: file }];
  });
}

function readPackage(file: string, events: Event[]): Inventory {
  const own = events.filter((event) => !event.Test);
  // The test program prints one of these lines last, unless it panics or exits.
  const endings = own.flatMap(({ Output = '' }) => /^(PASS|FAIL)\n$/.exec(Output)?.[1] ?? []);
  const finished = endings.length > 0;
  // A test may run others that are meant to fail. Go reports those like any, but the program passes.
  const hasPassed = finished && !endings.includes('FAIL');
  const tests = readTests(file, events).filter(({ status }) => !hasPassed || status !== 'failed');
  const inventory = { ...emptyInventory(), tests };
  const result = own.findLast((event) => event.Action in STATUSES)?.Action ?? 'fail';
  const hasFailure = inventory.tests.some((test) => test.status === 'failed');
  if (result === 'fail' && !(finished && hasFailure)) {
    const output = (finished ? own : events).map((event) => event.Output ?? '').join('');
    inventory.broken.push({ file, message: output.slice(-2000) });
  } else if (result === 'pass' && !finished) {
    inventory.cutShort.push({ file, message: 'The test program exited with 0 before it had run its tests.' });
  }
  return inventory;
}

/** Reads the output of `go test -json`. Go names a test's package, not its file. */
function readGo(text: string): Inventory {
  const packages = new Map<string, Event[]>();
  const builds = new Map<string | undefined, string>();
  for (const line of text.split('\n').filter((each) => each.startsWith('{"'))) {
    const event = eventSchema.parse(JSON.parse(line));
    if (event.ImportPath) builds.set(event.ImportPath, (builds.get(event.ImportPath) ?? '') + (event.Output ?? ''));
    event.Output ??= builds.get(event.FailedBuild);
    if (!event.Package) continue;
    const events = packages.get(event.Package) ?? [];
    packages.set(event.Package, events);
    events.push(event);
  }
  return mergeInventories([...packages].map(([file, events]) => readPackage(file, events)));
}

export const goTest: Runner = {
  name: 'go',
  attach: ({ watchFolder, records, location }) => ({
    shims:
      filesNamed(location.files, 'go.mod').length > 0
        ? [{ program: 'go', testWrapper: join(watchFolder, 'go/injected/runners/go.cjs') }]
        : [],
    read: () => readFolder(records, readGo),
  }),
};
