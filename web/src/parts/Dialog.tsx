import { X } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Form } from './Form.tsx';

interface DialogProps {
  title: string;
  onClose(): void;
  /** Starts on its title, where the first control would act at a stray Enter. */
  isForReading?: boolean;
  children: ReactNode;
}

export function Dialog({ title, onClose, isForReading, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(':scope > h2[tabindex]')?.focus();
    // The browser gives the focus back only when a dialog is closed, and not when it is removed.
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus({ preventScroll: true }));
  }, []);
  // React passes an inner dialog's event on to this one. The button comes last, so that the first field gets the focus.
  return (
    <dialog ref={dialog} onClose={({ target }) => target === dialog.current && onClose()} aria-label={title}>
      <h2 tabIndex={isForReading ? -1 : undefined}>{title}</h2>
      {children}
      <button type="button" className="icon dismiss" aria-label="Dismiss" onClick={() => dialog.current?.close()}>
        <X />
      </button>
    </dialog>
  );
}

interface DialogButtonProps {
  label: ReactNode;
  title: string;
  className?: string;
  /** False hides the button. A dialog that is open stays, with what was typed into it. */
  isOffered?: boolean;
  children(close: () => void): ReactNode;
}

export function DialogButton({ label, title, className, isOffered = true, children }: DialogButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      {isOffered && (
        <button type="button" className={className} onClick={() => setOpen(true)}>
          {label}
        </button>
      )}
      {isOpen && (
        <Dialog title={title} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}

interface ConfirmProps {
  label: ReactNode;
  question: string;
  yes: string;
  no?: string;
  onConfirm(): Promise<unknown>;
  /** What will follow from it. */
  children: ReactNode;
}

/** A button that asks before it acts. The focus starts on "no". */
export function Confirm({ label, question, yes, no = 'Keep it', onConfirm, children }: ConfirmProps): ReactNode {
  return (
    <DialogButton label={label} title={question}>
      {(close) => (
        <Form onSubmit={() => onConfirm().then(close)}>
          {children}
          <div className="reply">
            <button type="button" onClick={close}>
              {no}
            </button>
            <button type="submit" className="danger">
              {yes}
            </button>
          </div>
        </Form>
      )}
    </DialogButton>
  );
}
