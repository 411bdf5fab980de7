import { UsageError } from '../../core/errors.ts';
import { type Preview, previewApp } from '../../operations/preview.ts';
import type { Project } from '../../operations/project.ts';
import type { Background } from './background.ts';

/** A server runs one preview at a time, so that forgotten ones do not pile up. */
const running = new WeakMap<Background, { stop: AbortController; ended: Promise<unknown> }>();

export async function stopPreview(background: Background): Promise<void> {
  const { stop, ended } = running.get(background) ?? {};
  stop?.abort();
  await ended;
}

export function startPreview(project: Project, background: Background, name: string): Promise<Preview> {
  const earlier = stopPreview(background);
  const stop = new AbortController();
  return new Promise((onReady, reject) => {
    async function run(signal: AbortSignal): Promise<void> {
      await earlier;
      await previewApp(project, name, { signal: AbortSignal.any([signal, stop.signal]), onReady });
      reject(new UsageError('The preview was stopped before it had started.'));
    }
    running.set(background, { stop, ended: background.track(run).catch(reject) });
  });
}
