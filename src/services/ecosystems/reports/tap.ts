import type { FinalResults, Parser, Result } from 'tap-parser';
import { emptyInventory, type Inventory, type TestResult } from '../inventory.ts';

function statusOf({ ok, skip, todo }: Result): TestResult['status'] {
  if (skip || todo) return 'skipped';
  return ok ? 'passed' : 'failed';
}

function complaintsOf({ bailout, failures, plan, count }: FinalResults): string[] {
  const complaints = failures.flatMap((failure) => (failure.tapError ? [String(failure.tapError)] : []));
  if (bailout) complaints.push(`Bail out! ${bailout}`);
  if (plan.end !== null && !plan.skipAll && count < plan.end) complaints.push(`${count} of ${plan.end} tests ran`);
  return complaints;
}

function listen(parser: Parser, parents: string[], inventory: Inventory): void {
  let subtests: Parser | undefined;
  parser.on('child', (child: Parser) => {
    subtests = child;
    listen(child, [...parents, child.name], inventory);
  });
  parser.on('assert', (result: Result) => {
    // The line after a group of subtests repeats their failure.
    const status = subtests?.ok === false && !result.ok ? 'passed' : statusOf(result);
    subtests = undefined;
    const title = result.name || `test ${result.id}`;
    const message = status === 'failed' && result.diag ? JSON.stringify(result.diag, null, 2) : undefined;
    inventory.tests.push({ file: '', name: [...parents, title].join(' > '), title, status, message });
  });
  parser.on('complete', (results: FinalResults) => {
    const complaints = complaintsOf(results);
    if (complaints.length > 0) inventory.broken.push({ file: '', message: `TAP: ${complaints.join('; ')}` });
  });
}

export async function readTap(text: string): Promise<Inventory> {
  if (!/^(1\.\.\d|ok\b|not ok\b)/m.test(text)) throw new Error('It is neither JUnit XML nor TAP.');
  const parser = new (await import('tap-parser')).Parser();
  const inventory = emptyInventory();
  listen(parser, [], inventory);
  parser.end(text.replaceAll('\r\n', '\n'));
  return inventory;
}

/**
 * Reads the TAP of one test file. Assertions are named after their values and come and go with every edit, so the tests
 * are the groups of subtests, and the file stands for the assertions outside any group.
 */
export async function readTapOfFile(text: string, file: string): Promise<Inventory> {
  const inventory = emptyInventory();
  function collect(parser: Parser, titles: string[]): Result[] {
    const assertions: Result[] = [];
    let group: { titles: string[]; assertions: Result[] } | undefined;
    parser.on('child', (child: Parser) => {
      group = { titles: [...titles, child.name], assertions: collect(child, [...titles, child.name]) };
    });
    parser.on('assert', (result: Result) => {
      // A skipped group is printed as a single line.
      const skipped = result.skip || result.todo ? { titles: [...titles, result.name], assertions: [] } : undefined;
      const ended = group ?? skipped;
      if (ended) add(ended.titles, ended.assertions, statusOf(result) === 'skipped');
      else assertions.push(result);
      group = undefined;
    });
    return assertions;
  }
  function add(titles: string[], assertions: Result[], isSkipped: boolean): void {
    const failures = assertions.filter(({ ok }) => !ok);
    const message = failures
      .map(({ name, diag }) => `${name}\n${diag ? JSON.stringify(diag, null, 2) : ''}`)
      .join('\n');
    const status = isSkipped ? 'skipped' : failures.length > 0 ? 'failed' : 'passed';
    const name = titles.join(' > ') || file;
    inventory.tests.push({ file, name, title: titles.at(-1) ?? file, status, message: message || undefined });
  }
  const parser = new (await import('tap-parser')).Parser();
  const loose = collect(parser, []);
  parser.on('complete', (results: FinalResults) => {
    if (loose.length > 0) add([], loose, false);
    const isCut = /^\s*(ok|not ok|# Subtest)\b/m.test(text) && !/^(1\.\.\d|Bail out!)/m.test(text);
    const complaints = isCut ? ['It ended without a plan'] : complaintsOf(results);
    if (complaints.length > 0) inventory.broken.push({ file, message: `TAP: ${complaints.join('; ')}` });
  });
  parser.end(text);
  return inventory;
}
