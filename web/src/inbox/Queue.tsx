import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';

/** It notes its height as `--room`, which it keeps while the pointer is over the list and once it is vacated. */
function Slot({ children }: { children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const slot = element.current;
    if (!slot) return undefined;
    const observer = new ResizeObserver(() =>
      slot.style.setProperty('--room', `${slot.getBoundingClientRect().height}px`),
    );
    observer.observe(slot);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={element} className={children === undefined ? 'vacated muted' : undefined}>
      {children ?? 'This no longer waits for you.'}
    </div>
  );
}

/**
 * No card moves under the pointer: a new one comes last, and one that is gone leaves its room empty until the mouse
 * has left the list.
 */
export function Queue({ cards }: { cards: Map<string, ReactNode> }): ReactNode {
  const [known, setKnown] = useState<string[]>([]);
  const order = [...new Set([...known, ...cards.keys()])];
  if (order.length !== known.length) setKnown(order);
  const last = order.findLastIndex((key) => cards.has(key));
  return (
    <div
      className="stack queue"
      onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setKnown(order.filter((key) => cards.has(key)))}
    >
      {order.slice(0, last + 1).map((key) => (
        <Slot key={key}>{cards.get(key)}</Slot>
      ))}
    </div>
  );
}
