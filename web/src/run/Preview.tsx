import { useMutation } from '@tanstack/react-query';
import { MonitorPlay } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { hive, useLive } from '../api.ts';
import { DialogButton } from '../parts/Dialog.tsx';
import { Trouble } from '../parts/Loaded.tsx';

function Running({ id }: { id: string }): ReactNode {
  const { mutate, data, error } = useMutation({ mutationFn: () => hive.startPreview({ id }) });
  useEffect(() => {
    mutate();
    // A server that does not answer has ended its preview.
    return () => void hive.stopPreview().catch(() => {});
  }, [mutate]);
  if (error) return <Trouble error={error} />;
  if (!data) return <p aria-busy="true">Starting the application on sample data…</p>;
  return (
    <p>
      <code>{data.commit.slice(0, 8)}</code> runs at{' '}
      <a href={data.url} target="_blank" rel="noreferrer">
        {data.url}
      </a>
      , on a copy of the sample data, until you close this.
    </p>
  );
}

/** `id` is a run or a branch. A project without `app` has no such button. */
export function Preview({ id }: { id: string }): ReactNode {
  const { data } = useLive(['team'], () => hive.team());
  return (
    <DialogButton
      label={
        <>
          <MonitorPlay /> Preview
        </>
      }
      title="Preview"
      isOffered={data?.hasApp === true}
    >
      {() => <Running id={id} />}
    </DialogButton>
  );
}
