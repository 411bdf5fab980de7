import { X } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Form } from './Form.tsx';

interface DialogProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    // The browser gives the focus back only when a dialog is closed, and not when it is removed.
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus({ preventScroll: true }));
  }, []);
  // React passes an inner dialog's event on to this one. The button comes last, so that the first field gets the focus.
  return (
    <dialog ref={dialog} onClose={({ target }) => target === dialog.current && onClose()} aria-label={title}>
      <h2>{title}</h2>
      {children}
      <button type="button" className="icon dismiss" aria-label="Dismiss" onClick={onClose}>
        <X />
      </button>
    </dialog>
  );
}

interface DialogButtonProps {
  label: ReactNode;
  title: string;
  className?: string;
  children(close: () => void): ReactNode;
}

export function DialogButton({ label, title, className, children }: DialogButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <button type="button" className={className} onClick={() => setOpen(true)}>
        {label}
      </button>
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
  onConfirm(): Promise<unknown>;
  /** What will follow from it. */
  children: ReactNode;
}

/** A button that asks before it acts. The focus starts on "no". */
export function Confirm({ label, question, yes, onConfirm, children }: ConfirmProps): ReactNode {
  return (
    <DialogButton label={label} title={question}>
      {(close) => (
        <Form onSubmit={() => onConfirm().then(close)}>
          {children}
          <div className="reply">
            <button type="button" onClick={close}>
              Keep it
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
