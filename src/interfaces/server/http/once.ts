import type { MiddlewareHandler } from 'hono';
import type { Project } from '../../../operations/project.ts';

const PREFIX = 'answered/';
const KEPT = { entries: 100, bytes: 2_000_000 };

/** A request with an `Idempotency-Key` that has succeeded before gets the same answer, and does nothing. */
export function onlyOnce({ state }: Project): MiddlewareHandler {
  const underWay = new Map<string, Promise<unknown>>();
  return async (context, next) => {
    const given = context.req.header('idempotency-key');
    if (!given) return next();
    const key = `${context.req.path} ${given}`;
    while (underWay.has(key)) await Promise.allSettled([underWay.get(key)]);
    const answer = state.get(`${PREFIX}${key}`);
    if (answer) return context.json(answer);
    async function perform(): Promise<void> {
      await next();
      if (context.res.ok) state.setWithin(PREFIX, key, await context.res.clone().json(), KEPT);
    }
    const performing = perform().finally(() => underWay.delete(key));
    underWay.set(key, performing);
    return performing;
  };
}
