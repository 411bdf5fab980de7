import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react';
import { dropDraft, typedInto } from './draft.ts';
import { sentenceFor } from './Loaded.tsx';
import { tellUnsent } from './Unsent.tsx';

const READING_MS = 3000;

/**
 * A form leaves the page when its run or task moves on. This keeps a refusal that was not read yet, and typed text,
 * from leaving with it. Returns what sending the form must go through.
 */
export function useRescue(
  element: RefObject<HTMLFormElement | null>,
  shownError: Error | null,
  draft?: string,
): (send: () => Promise<void>) => Promise<void> {
  const state = useRef<{ isSending: boolean; isGone: boolean; unread?: unknown; texts: string[] }>({
    isSending: false,
    isGone: false,
    texts: [],
  }).current;

  function rescue(): void {
    const { unread, texts } = state;
    if (!unread && texts.length === 0) return;
    const why = unread instanceof Error ? sentenceFor(unread) : 'What you were writing about has moved on.';
    tellUnsent(`Not sent. ${why}`, texts);
    if (draft) dropDraft(draft);
  }

  useEffect(() => {
    const timer = shownError ? setTimeout(() => (state.unread = undefined), READING_MS) : undefined;
    return () => clearTimeout(timer);
  }, [shownError, state]);

  useLayoutEffect(() => {
    const [form, path] = [element.current, location.pathname];
    return () => {
      state.isGone = true;
      state.texts = form ? typedInto(form) : [];
      const wasLeft =
        form?.closest('dialog:not([open])') || location.pathname.split('/', 3).join() !== path.split('/', 3).join();
      // The same form may be on its way to another place of the page, where it gets its draft back.
      const hasHeir = (): boolean => [...document.forms].some(({ dataset }) => draft && dataset.draft === draft);
      if (!wasLeft && !state.isSending) queueMicrotask(() => (state.unread || !hasHeir()) && rescue());
    };
  }, []);

  return async (send) => {
    Object.assign(state, { isSending: true, unread: undefined });
    try {
      await send();
    } catch (error) {
      state.unread = error;
      if (state.isGone) rescue();
      throw error;
    } finally {
      state.isSending = false;
    }
  };
}
