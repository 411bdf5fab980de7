import { Plus, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { DialogButton } from '../parts/Dialog.tsx';
import { CheckForm } from './CheckForm.tsx';
import { RunForm } from './RunForm.tsx';

export function StartButtons(): ReactNode {
  return (
    <>
      <DialogButton
        label={
          <>
            <ShieldCheck /> Check a change
          </>
        }
        title="Check a change"
      >
        {() => <CheckForm />}
      </DialogButton>
      <DialogButton
        label={
          <>
            <Plus /> New run
          </>
        }
        title="New run"
        className="primary"
      >
        {() => <RunForm />}
      </DialogButton>
    </>
  );
}
