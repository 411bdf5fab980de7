import type { ReactNode } from 'react';
import type { Run } from '../api.ts';
import { count } from '../format.ts';

/** What Hive saw of the run's own commit, in one line. */
export function Seen({ run: { proof, notChecked } }: { run: Run }): ReactNode {
  const { redToGreen = [], testChanges = [] } = proof ?? {};
  return (
    <p className="row">
      {proof && testChanges.length === 0 && <span className="pill good">Tested by Hive</span>}
      {testChanges.length > 0 && (
        <span className="pill warn">Passes only with {count(testChanges.length, 'test file')} changed</span>
      )}
      {redToGreen.length > 0 && testChanges.length === 0 && (
        <span className="pill good">{count(redToGreen.length, 'test')} red to green</span>
      )}
      {notChecked.length > 0 && <span className="muted">{notChecked.join(' ')}</span>}
    </p>
  );
}
