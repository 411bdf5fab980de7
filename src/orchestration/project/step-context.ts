import type { Listener } from '../../core/events.ts';
import type { Config } from '../../services/config/schema.ts';
import { Secrets } from '../../services/config/secrets.ts';
import { CheckTurns } from '../../services/proof/lab/turns.ts';
import { Pool } from '../../services/workspace/pool.ts';
import type { StepContext } from '../../steps/context.ts';
import type { Project } from './project.ts';

export const CACHE_PREFIX = 'cache/';
const CACHE_LIMIT = { entries: 100, bytes: 32_000_000 };

/** Its events go to `onEvent` alone. They are not stored. */
export function openStepContext(project: Project, id: string, config: Config, onEvent?: Listener): StepContext {
  const secrets = new Secrets(project.root, config);
  return {
    id,
    title: id,
    repository: project,
    config,
    secrets,
    pool: new Pool(project, project.leases),
    cache: {
      get: (key) => project.state.getAndKeep(`${CACHE_PREFIX}${key}`),
      set: (key, value) => project.state.setWithin(CACHE_PREFIX, key, value, CACHE_LIMIT),
    },
    turns: new CheckTurns(project.leases, project.state),
    leases: project.leases,
    logsFolder: project.logsFolder,
    emit(event) {
      const shown = event.type === 'notice' ? { ...event, text: secrets.hide(event.text) } : event;
      onEvent?.({ ...shown, run: id, at: Date.now() });
    },
  };
}
