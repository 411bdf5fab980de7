import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { dropDraft } from '../parts/draft.ts';
import { Form } from '../parts/Form.tsx';
import type { Comments, Spot } from './comments.ts';

interface EditorProps {
  spot: Spot;
  text?: string;
  comments: Comments;
  onClose(): void;
}

export function CommentEditor({ spot, text, comments, onClose }: EditorProps): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);
  const draft = `comment ${JSON.stringify(spot)}`;
  async function save(written?: string): Promise<void> {
    comments.put(spot, written);
    dropDraft(draft);
    onClose();
  }
  function closeByKey({ key }: KeyboardEvent): void {
    if (key === 'Escape') onClose();
  }
  return (
    <Form className="reply" draft={draft} onSubmit={(read) => save(read('text'))}>
      <textarea ref={field} name="text" required aria-label="Your comment" defaultValue={text} onKeyDown={closeByKey} />
      <button type="button" onClick={() => save()}>
        Discard
      </button>
      <button type="submit" className="primary">
        Save comment
      </button>
    </Form>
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
