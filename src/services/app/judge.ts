// What the visits to one page show. It is pure.

import type { Page } from '../../core/schemas/pages.ts';
import type { Visit } from './browser/protocol.ts';

/** A page that differs is visited twice on each side, which tells a change from a clock or from chance. */
export interface Visits {
  /** Empty if the base did not run. */
  before: Visit[];
  after: Visit[];
}

/** The names of built files hold a digest, and messages hold times and ids. */
function withoutNumbers(error: string): string {
  return error.replace(/[\w-]*\d[\w-]*(?=\W)/g, '0');
}

/** Those that every visit to the candidate had, and none to the base. */
function newErrors({ before, after }: Visits, kind: 'faults' | 'failedRequests'): string[] {
  const has = (visit: Visit, error: string): boolean => visit[kind].map(withoutNumbers).includes(withoutNumbers(error));
  return (after[0]?.[kind] ?? []).filter(
    (error) => after.every((visit) => has(visit, error)) && !before.some((visit) => has(visit, error)),
  );
}

export function errorsIn(visits: Visits): string[] {
  return [...newErrors(visits, 'faults'), ...newErrors(visits, 'failedRequests')];
}

/** 0 for a page that is there, 1 for one that is refused or missing, and 2 for a server that breaks on it. */
function badnessOf({ status }: Visit): number {
  return status === null || status >= 500 ? 2 : Number(status >= 400);
}

/** What worked on the base and no longer does. A page that `mayGo` may be removed, but not break. */
export function regressionsIn(visits: Visits, mayGo = false): string[] {
  const { before, after } = visits;
  const [old, now] = [before[0], after.at(-1)];
  if (!old || !now) return [];
  const [was, is] = [Math.max(...before.map(badnessOf)), Math.min(...after.map(badnessOf))];
  const isWorse = is > was && !(mayGo && is === 1);
  if (isWorse && now.status) return [`It answers ${now.status}, and answered ${old.status} before.`];
  return was === 2 ? [] : newErrors(visits, 'faults');
}

/** Whether two visits gave another answer or another text. Pictures are compared apart. */
export function readsOtherwise(one: Visit, other: Visit): boolean {
  return one.status !== other.status || one.text !== other.text;
}

/** `looks` says whether the last pictures differ from the base's, and from the candidate's own first ones. */
export function hasChanged(
  { before, after }: Visits,
  looks: { fromBase: boolean; fromItself: boolean },
): Page['changed'] {
  const [old, now] = [before[0], after.at(-1)];
  if (!old || !now) return null;
  if (!looks.fromBase && !readsOtherwise(old, now)) return false;
  const statuses = (visits: Visit[]): Set<number | null> => new Set(visits.map(({ status }) => status));
  if (![...statuses(after)].some((status) => statuses(before).has(status))) return true;
  const isUnstable =
    looks.fromItself || before.some((one) => readsOtherwise(one, old)) || after.some((one) => readsOtherwise(one, now));
  return isUnstable ? null : true;
}
