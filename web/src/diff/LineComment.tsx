import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import type { Comments, Spot } from './comments.ts';

interface EditorProps {
  spot: Spot;
  text?: string;
  comments: Comments;
  onClose(): void;
}

/** What is typed counts as the comment as soon as the reader turns to anything else. Only Discard drops it. */
export function CommentEditor({ spot, text, comments, onClose }: EditorProps): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const unsaved = useRef<string>(undefined);
  function keep(): void {
    if (unsaved.current !== undefined) comments.put(spot, unsaved.current.trim());
    unsaved.current = undefined;
  }
  const keepLatest = useEffectEvent(keep);
  useEffect(() => {
    const leave = (): void => keepLatest();
    field.current?.focus();
    addEventListener('pagehide', leave);
    return () => {
      removeEventListener('pagehide', leave);
      leave();
    };
  }, []);
  function discard(): void {
    unsaved.current = '';
    onClose();
  }
  function closeByKey({ key, ctrlKey, metaKey }: KeyboardEvent): void {
    if (key === 'Escape' || (key === 'Enter' && (ctrlKey || metaKey))) onClose();
  }
  return (
    <div className="reply">
      <textarea
        ref={field}
        aria-label="Your comment"
        defaultValue={text}
        onChange={({ target }) => (unsaved.current = target.value)}
        onBlur={keep}
        onKeyDown={closeByKey}
      />
      <button type="button" onClick={discard}>
        Discard
      </button>
      <button type="button" className="primary" onClick={onClose}>
        Save comment
      </button>
    </div>
  );
}

export function SavedComment({ text, onEdit }: { text: string; onEdit(): void }): ReactNode {
  return (
    <div className="comment">
      <span className="row spread">
        <strong>Your comment, not sent yet</strong>
        <button type="button" className="small" onClick={onEdit}>
          Edit
        </button>
      </span>
      <p className="text">{text}</p>
    </div>
  );
}
