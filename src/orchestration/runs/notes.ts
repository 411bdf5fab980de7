// What a person says to a run while it is under way.

import type { StoredEvent } from '../../base/store/history.ts';
import { firstLine } from '../../base/text/clip.ts';
import type { StepName } from '../../core/events.ts';
import type { Project } from '../project/project.ts';

/** The steps that have started, and have neither finished nor been stopped. */
function stepsUnderWay(events: StoredEvent[]): StepName[] {
  const steps = new Map<string, StepName>();
  for (const event of events) {
    if (event.type === 'step.started') steps.set(event.key, event);
    if (event.type === 'step.finished' || event.type === 'step.stopped') steps.delete(event.key);
  }
  return [...steps.values()];
}

/**
 * Whether a note that is recorded now will be counted by a step. Just after a step has passed, the run may be about to
 * succeed without another, so the caller must look again in a moment.
 */
export function takesNotes({ history }: Project, id: string): 'yes' | 'not now' | 'landing' {
  const events = history.ofRun(id);
  const underWay = stepsUnderWay(events);
  if (underWay.some(({ action }) => action === 'land')) return 'landing';
  if (events.some(({ type }) => type === 'race.won')) return 'not now';
  const last = events.findLast((event) => event.type === 'step.finished');
  return underWay.length > 0 || last?.outcome.outcome !== 'passed' ? 'yes' : 'not now';
}

/** Sentences on notes that no builder was given, as can happen to a comment on a task that is landing. */
export function unreadNotes({ history }: Project, id: string): string[] {
  const builds = history.find(id, 'step.started').filter(({ action }) => action === 'build');
  const lastBuild = builds.at(-1)?.id ?? Number.POSITIVE_INFINITY;
  const late = history.find(id, 'note').filter((note) => note.id > lastBuild && note.lane === undefined);
  return late.map(({ text }) => `This note came too late for the executor: ${firstLine(text, 200)}`);
}
