import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type SubmitEvent,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { useAction } from '../api.ts';
import { dropDraft, restoreDraft, saveDraft } from './draft.ts';
import { Trouble } from './Loaded.tsx';
import { useRescue } from './rescue.ts';

/** The text of a field, or the value of the button that was pressed. An empty one is undefined. */
export type Field = (name: string) => string | undefined;

interface FormProps {
  /** What it throws is shown. If it gives false, the form keeps what it holds. */
  onSubmit(field: Field, data: FormData): Promise<unknown>;
  /** The name under which typed text is kept. */
  draft?: string;
  /** False while fields or options are still being loaded. The draft is put back again once they are there. */
  isComplete?: boolean;
  className?: string;
  children: ReactNode;
}

/** By the second click the first may have been answered, and another run's button may have moved under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest('[type=submit]')) event.preventDefault();
}

/** Where there are several buttons, the keys press only one that is marked, so that they never approve or reject. */
function submitByKey({ key, ctrlKey, metaKey, currentTarget: form }: KeyboardEvent<HTMLFormElement>): void {
  const buttons = [...form.querySelectorAll<HTMLButtonElement>('[type=submit]')];
  const button = buttons.find(({ dataset }) => buttons.length === 1 || dataset.default);
  if (key === 'Enter' && (ctrlKey || metaKey) && button) form.requestSubmit(button);
}

/** The browser lets a required field pass that holds only spaces. */
function isFilledIn(form: HTMLFormElement): boolean {
  for (const field of form.querySelectorAll<HTMLInputElement>('[required]')) if (!field.value.trim()) field.value = '';
  return form.reportValidity();
}

/** It is sent once, emptied if that works, and shows the reason if not. It is never disabled, which drops the focus. */
export function Form({ onSubmit, draft, isComplete, className = 'stack', children }: FormProps): ReactNode {
  const action = useAction();
  const element = useRef<HTMLFormElement>(null);
  const isSending = useRef(false);
  const guard = useRescue(element, action.error, draft);
  const [outdated, setOutdated] = useState<string[]>([]);
  useLayoutEffect(() => {
    if (draft && element.current) setOutdated(restoreDraft(draft, element.current));
  }, [draft, isComplete]);

  async function send(form: HTMLFormElement, data: FormData): Promise<void> {
    const field: Field = (name) => data.get(name)?.toString().replaceAll('\r\n', '\n').trim() || undefined;
    if ((await onSubmit(field, data)) === false) {
      // The form now shows a further question, and its answer must not be dropped while the page reloads its data.
      isSending.current = false;
      return;
    }
    form.reset();
    if (draft) dropDraft(draft);
  }
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    if (isSending.current || !isFilledIn(form)) return;
    isSending.current = true;
    const data = new FormData(form, event.nativeEvent.submitter);
    action.mutate(() => guard(() => send(form, data)), { onSettled: () => (isSending.current = false) });
  }
  function noteInput(form: HTMLFormElement): void {
    if (action.error) action.reset();
    if (draft) saveDraft(draft, form);
  }
  return (
    <form
      ref={element}
      data-draft={draft}
      aria-busy={action.isPending}
      onSubmit={submit}
      onKeyDown={submitByKey}
      onClickCapture={ignoreSecondClick}
      onChange={({ currentTarget }) => noteInput(currentTarget)}
    >
      <div className={className}>{children}</div>
      {outdated.length > 0 && (
        <div className="callout warn">
          This has changed since you last typed here, so your unsent text was not put back:
          <pre className="text scrolls">{outdated.join('\n\n')}</pre>
        </div>
      )}
      <Trouble error={action.error} />
    </form>
  );
}

export function Options({ of }: { of: readonly string[] }): ReactNode {
  return of.map((name) => <option key={name}>{name}</option>);
}

interface CheckboxProps {
  name: string;
  value?: string;
  checked?: boolean;
  children: ReactNode;
}

export function Checkbox({ name, value, checked, children }: CheckboxProps): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" name={name} value={value ?? 'on'} defaultChecked={checked} /> <span>{children}</span>
    </label>
  );
}
