import type { FinalResults, Parser, Result } from 'tap-parser';
import { emptyInventory, type Inventory, type TestResult } from '../../inventory.ts';

function statusOf({ ok, skip, todo }: Result): TestResult['status'] {
  if (skip || todo) return 'skipped';
  return ok ? 'passed' : 'failed';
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
  parser.on('complete', ({ bailout, failures, plan, count }: FinalResults) => {
    const complaints = failures.flatMap((failure) => (failure.tapError ? [String(failure.tapError)] : []));
    if (bailout) complaints.push(`Bail out! ${bailout}`);
    if (plan.end !== null && !plan.skipAll && count < plan.end) complaints.push(`${count} of ${plan.end} tests ran`);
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
