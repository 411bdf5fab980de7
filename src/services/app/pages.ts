// Looks at each page on both sides, and again where they differ.

import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../../base/text/digest.ts';
import type { Page, Pictures } from '../../core/schemas/pages.ts';
import { allOnceSettled } from '../../core/settled.ts';
import { answerSchemas, type Visit } from './browser/protocol.ts';
import type { AppContext } from './context.ts';
import { errorsIn, hasChanged, readsOtherwise, regressionsIn, type Visits } from './judge.ts';
import { keepPictures } from './pictures.ts';
import type { Side, WantedPage } from './side.ts';
import type { Viewer } from './viewer.ts';

/** A clock that shows seconds has moved after this long. */
const TICK_MS = 1050;

export interface SeenPage extends Page {
  regressions: string[];
}

/** The base's first visits, of which each is made once for a seed. `key` names that seed and the browser. */
export async function visitBase(context: AppContext, side: Side, pages: WantedPage[], key: string): Promise<Visit[]> {
  const { cache, repository, settings } = context;
  const nameOf = async (script?: string): Promise<string> => basename((await side.script(script)) ?? '');
  const signIn = await nameOf(settings.app?.signIn);
  const keys = await Promise.all(pages.map(async ({ path, steps }) => digest([path, signIn, await nameOf(steps)])));
  const known = new Map(Object.entries(cache.get(`app/base/${key}`) ?? {}));
  const isKept = (name = ''): boolean => {
    const [visit] = answerSchemas.visit.safeParse([known.get(name)]).data ?? [];
    return visit?.status != null && keepPictures(repository, [visit.desktop ?? [], visit.phone ?? []].flat());
  };
  const missing = [...pages.entries()].filter(([index]) => !isKept(keys[index]));
  const fresh = await side.visit(
    missing.map(([, page]) => page),
    { withPictures: true },
  );
  for (const [at, [index]] of missing.entries()) known.set(keys[index] ?? '', fresh[at]);
  if (fresh.length > 0) cache.set(`app/base/${key}`, Object.fromEntries(known));
  return keys.map((name) => known.get(name));
}

async function picturesOf(viewer: Viewer, one?: Visit, other?: Visit): Promise<Record<'desktop' | 'phone', Pictures>> {
  async function at(screen: 'desktop' | 'phone'): Promise<Pictures> {
    const [before, after] = [one?.[screen] ?? null, other?.[screen] ?? null];
    return { before, after, difference: before && after && (await viewer.compare(before, after)) };
  }
  return { desktop: await at('desktop'), phone: await at('phone') };
}

async function describe(viewer: Viewer, { path, steps, isExtra }: WantedPage, visits: Visits): Promise<SeenPage> {
  const [old, first, now] = [visits.before[0], visits.after[0], visits.after.at(-1)];
  const [fromBase, fromItself] = [await picturesOf(viewer, old, now), await picturesOf(viewer, first, now)];
  const differs = ({ desktop, phone }: typeof fromBase): boolean => Boolean(desktop.difference ?? phone.difference);
  return {
    path,
    steps,
    status: now?.status ?? null,
    statusBefore: old?.status ?? null,
    errors: errorsIn(visits),
    obstacle: now?.obstacle,
    changed: hasChanged(visits, { fromBase: differs(fromBase), fromItself: differs(fromItself) }),
    ...fromBase.desktop,
    phone: fromBase.phone,
    regressions: regressionsIn(visits, isExtra),
  };
}

function seemsOther({ before: [old], after: [now] }: Visits): boolean {
  if (!old || !now) return false;
  const hasErrors = errorsIn({ before: [old], after: [now] }).length > 0;
  return readsOtherwise(old, now) || old.desktop !== now.desktop || old.phone !== now.phone || hasErrors;
}

/** Takes the first visits of each side. `base` is absent if it does not run. */
export async function comparePages(
  viewer: Viewer,
  pages: WantedPage[],
  first: { before: Visit[]; after: Visit[] },
  { base, candidate }: { base?: Side; candidate: Side },
): Promise<SeenPage[]> {
  const all = pages.map((page, index) => ({
    page,
    visits: { before: first.before.slice(index, index + 1), after: first.after.slice(index, index + 1) },
  }));
  const doubted = all.filter(({ visits }) => seemsOther(visits));
  if (base && doubted.length > 0) {
    const last = Math.max(...doubted.map(({ visits }) => visits.after[0]?.at ?? 0));
    await allOnceSettled<unknown>([base.app.get(), sleep(last + TICK_MS - Date.now())]);
    const again = doubted.map(({ page }) => page);
    const [before = [], after = []] = await allOnceSettled([
      base.visit(again, { withPictures: false }),
      candidate.visit(again, { withPictures: true }),
    ]);
    for (const [index, { visits }] of doubted.entries()) {
      visits.before.push(...before.slice(index, index + 1));
      visits.after.push(...after.slice(index, index + 1));
    }
  }
  return Promise.all(all.map(({ page, visits }) => describe(viewer, page, visits)));
}
