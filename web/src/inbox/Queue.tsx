import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';

function Slot({ children }: { children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const height = useRef(0);
  const isVacated = children === undefined;
  useLayoutEffect(() => {
    if (isVacated || !element.current) return undefined;
    const observer = new ResizeObserver(([entry]) => (height.current = entry?.contentRect.height ?? 0));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [isVacated]);
  return (
    <div
      ref={element}
      className={isVacated ? 'vacated muted' : undefined}
      style={{ height: isVacated ? height.current : undefined }}
    >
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
      className="stack"
      onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setKnown(order.filter((key) => cards.has(key)))}
    >
      {order.slice(0, last + 1).map((key) => (
        <Slot key={key}>{cards.get(key)}</Slot>
      ))}
    </div>
  );
}
