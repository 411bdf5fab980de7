import type { KeyboardEvent, ReactNode, SubmitEvent } from 'react';
import { useAction } from '../api.ts';
import { Trouble } from './Loaded.tsx';

/** The text of a field, or the value of the button that was pressed. An empty one is undefined. */
export type Field = (name: string) => string | undefined;

interface FormProps {
  onSubmit(field: Field): Promise<unknown>;
  className?: string;
  children: ReactNode;
}

/** It is locked while it is sent, emptied if that works, and shows the reason if not. */
export function Form({ onSubmit, className = 'stack', children }: FormProps): ReactNode {
  const action = useAction();
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form, event.nativeEvent.submitter);
    const field: Field = (name) => data.get(name)?.toString().trim() || undefined;
    action.mutate(() => onSubmit(field).then(() => form.reset()));
  }
  function submitByKey({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent<HTMLFormElement>): void {
    if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.requestSubmit();
  }
  return (
    <form onSubmit={submit} onKeyDown={submitByKey}>
      <fieldset className={className} disabled={action.isPending}>
        {children}
      </fieldset>
      <Trouble error={action.error} />
    </form>
  );
}

export function Options({ of }: { of: readonly string[] }): ReactNode {
  return of.map((name) => <option key={name}>{name}</option>);
}
