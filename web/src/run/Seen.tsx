import type { ReactNode } from 'react';
import { gapsOf } from '../../../src/core/gaps.ts';
import type { Run } from '../api.ts';
import { count } from '../format.ts';

/** What Hive saw of the run's own commit, in one line. */
export function Seen({ run: { proof, commit, notChecked } }: { run: Run }): ReactNode {
  const { redToGreen = [], testChanges = [], editedTests = [], strength } = proof ?? {};
  const gaps = gapsOf(proof ?? {});
  return (
    <p className="row">
      {proof && testChanges.length === 0 && <span className="pill good">Tested by Hive</span>}
      {testChanges.length > 0 && (
        <span className="pill warn">Passes only with {count(testChanges.length, 'test file')} changed</span>
      )}
      {redToGreen.length > 0 && testChanges.length === 0 && (
        <span className="pill good">{count(redToGreen.length, 'test')} red to green</span>
      )}
      {proof && commit && redToGreen.length === 0 && <span className="pill warn">No test fails without it</span>}
      {strength === 'strong' && <span className="pill good">No gap in the tests</span>}
      {gaps.length > 0 && <span className="pill warn">{count(gaps.length, 'gap')} in the tests</span>}
      {editedTests.length > 0 && (
        <span className="pill calm">Old tests edited in {count(editedTests.length, 'file')}</span>
      )}
      {notChecked.length > 0 && <span className="muted">{notChecked.join(' ')}</span>}
    </p>
  );
}
