// A check as a JUnit report, which GitLab shows in a merge request on every plan.

import { XMLBuilder } from 'fast-xml-parser';
import { attentionOf } from '../../../base/text/attention.ts';
import { firstLine } from '../../../base/text/clip.ts';
import { plain } from '../../../base/text/plain.ts';
import type { RunResult } from '../../../core/schemas/run.ts';
import { lines } from '../terminal.ts';

/** One case for the verdict, one that fails for each finding, and one that is skipped for each thing to look at. */
export function junitOf(result: RunResult, remarks: string): string {
  const { status, failure, findings = [], notChecked } = result;
  const caseOf = (name: string, file: string | undefined, more: object): object => ({
    '@_classname': plain(file ?? 'Hive'),
    '@_name': firstLine(plain(name), 200),
    ...(file && { '@_file': plain(file) }),
    ...more,
  });
  const verdict = plain(lines(failure?.message ?? `The change is ${status}.`, remarks, ...notChecked));
  const testcase = [
    caseOf(
      'Hive check',
      undefined,
      status === 'checked' || status === 'verified' ? { 'system-out': verdict } : { failure: verdict },
    ),
    ...(failure ? findings : []).map(({ file, message }) => caseOf(message, file, { failure: plain(message) })),
    ...attentionOf(result).map(({ file, line, message }) =>
      caseOf(line ? `Line ${line}: ${message}` : message, file, { skipped: '' }),
    ),
  ];
  const report = { testsuites: { testsuite: { '@_name': 'Hive', testcase } } };
  return new XMLBuilder({ ignoreAttributes: false, format: true }).build(report);
}
