import type { AttentionKind } from '../../core/attention.ts';
import { gapsOf } from '../../core/gaps.ts';
import type { Attention } from '../../core/schemas/attention.ts';
import type { Behaviour } from '../../core/schemas/behaviour.ts';
import type { Proof, TestChange } from '../../core/schemas/evidence.ts';
import { summariseBehaviour } from './behaviour-summary.ts';
import { firstLine } from './clip.ts';
import { describePage } from './pages.ts';

const LINES_OF_A_SIDE = 3;

function each(kind: AttentionKind, messages: string[] = []): Attention[] {
  return messages.map((message) => ({ kind, message }));
}

function whatChanged({ tests = [], message = 'Its change was approved.' }: Partial<TestChange> = {}): string {
  return tests.length > 0 ? `These old tests no longer hold: ${tests.join('; ')}` : message.replace(/\n.*/s, '');
}

function whatDiffers(probe: Behaviour): string {
  const lines = probe.difference.split('\n').filter((line) => /^[-+] /.test(line));
  const side = (mark: string, label: string): string[] =>
    lines
      .filter((line) => line.startsWith(mark))
      .slice(0, LINES_OF_A_SIDE)
      .map((line) => `${label} ${firstLine(line.slice(2), 160)}`);
  return [`${probe.name}: ${summariseBehaviour(probe)}`, ...side('-', 'before:'), ...side('+', 'after:')].join('\n');
}

/** What a proof leaves to a person. `details` say how the approved tests were changed. */
export function attentionInProof(proof: Proof, details: TestChange[] = []): Attention[] {
  const { testChanges, editedTests = [], oldFailures, flaky, behaviour = [], pages = [] } = proof;
  const approved = testChanges.map((file) => ({
    file,
    message: whatChanged(details.find((one) => one.file === file)),
  }));
  const edited = editedTests
    .filter((file) => !testChanges.includes(file))
    .map((file) => ({ file, message: 'An old test was edited. It also passes as it was.' }));
  return [
    ...[...approved, ...edited].map((item): Attention => ({ kind: 'test_change', ...item })),
    ...each('behaviour', behaviour.filter(({ changed }) => changed !== false).map(whatDiffers)),
    ...each('behaviour', pages.filter(({ changed, errors }) => changed || errors.length > 0).map(describePage)),
    ...each('old_failure', oldFailures),
    ...each('flaky', flaky),
    ...gapsOf(proof).map(({ file, line, message }): Attention => ({ kind: 'gap', message, file, line })),
  ];
}
