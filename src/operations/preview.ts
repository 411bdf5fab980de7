import { EnvironmentError, SetupError, UsageError } from '../core/errors.ts';
import type { Controls } from '../orchestration/engines/run-context.ts';
import { openStepContext } from '../orchestration/project/step-context.ts';
import { seedOf } from '../services/app/seed.ts';
import { withApp } from '../services/app/start.ts';
import { orTrouble } from '../services/app/try.ts';
import { loadSettings } from '../services/config/load.ts';
import { Step } from '../steps/step.ts';
import { baseOfIncoming, requireCommit, tipOf } from './history/branch.ts';
import type { Project } from './project.ts';

export interface Preview {
  url: string;
  commit: string;
}

export interface PreviewOptions extends Pick<Controls, 'onEvent'> {
  /** Ends the preview. */
  signal: AbortSignal;
  onReady(preview: Preview): void;
}

async function changeOf(project: Project, name?: string): Promise<{ base: string; commit: string }> {
  const tip = await tipOf(project, name);
  if (tip) return { base: await baseOfIncoming(project.root, tip), commit: tip };
  const { id, base, commit } = project.runs.find(name);
  if (!commit)
    throw new UsageError(`Run ${id} has no change to show.`, { inTerminal: 'Name another run, or a branch.' });
  await requireCommit(project.root, commit);
  return { base, commit };
}

/** Runs the application of a run's result, or of a branch, on the base's sample data. It returns once `signal` fires. */
export async function previewApp(project: Project, name: string | undefined, options: PreviewOptions): Promise<void> {
  const { signal, onEvent, onReady } = options;
  const config = await loadSettings(project.root);
  if (!config.app)
    throw new UsageError(
      'hive.yaml does not say how to start the application. Add "app" to it, as in: app: { start: npm start }',
    );
  const { base, commit } = await changeOf(project, name);
  const key = new Date().toISOString().replaceAll(':', '');
  const step = new Step(openStepContext(project, 'preview', config, onEvent), key, 'tester', signal);
  const context = step.appContext;
  try {
    const ofBase = await orTrouble(seedOf(context, base));
    const seed = ofBase instanceof SetupError ? await seedOf(context, commit) : ofBase;
    await context.withPlace(commit, (place) =>
      withApp(context, place, { seed, upgrades: seed === ofBase }, async ({ origin, ended, output }) => {
        onReady({ url: origin, commit });
        await ended;
        throw new EnvironmentError(`The application has ended.\n${output()}`);
      }),
    );
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    step.close();
  }
}
