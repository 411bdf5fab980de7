// The only module of this folder that the rest of Hive imports. It loads Temporal's optional packages on demand.

import { createRequire } from 'node:module';
import packageJson from '../../../../package.json' with { type: 'json' };
import { UsageError } from '../../../core/errors.ts';
import type { TemporalSettings } from '../../../services/config/schema.ts';
import type { Project } from '../../project/project.ts';
import type { Driver } from '../run-context.ts';
import type { TemporalConnection } from './connection.ts';
import type { ServeOptions } from './worker/serve.ts';

export type { WorkerInfo } from './messages.ts';
export { anyoneTakes, listWorkers, nobodyTakes } from './presence.ts';
export type { ServeOptions, TemporalConnection };

function installedVersion(name: string): string {
  try {
    return createRequire(import.meta.url)(`${name}/package.json`).version;
  } catch {
    return 'not installed';
  }
}

/** The versions are exact, since a workflow bundle works only with the SDK that built it. */
function requirePackages(): void {
  const wanted = Object.entries(packageJson.peerDependencies);
  const [name] = wanted.find(([peer, version]) => installedVersion(peer) !== version) ?? [];
  if (!name) return;
  const command = `npm install --global ${wanted.map((peer) => peer.join('@')).join(' ')}`;
  throw new UsageError(
    `The Temporal engine needs optional packages, and ${name} is ${installedVersion(name)}. Run:\n  ${command}\n` +
      'Leave out --global if Hive is a dependency of your project.',
  );
}

/** Rejects unless the server answers, and lets this machine use the namespace. */
export async function connectToTemporal(root: string, settings: TemporalSettings): Promise<TemporalConnection> {
  requirePackages();
  return (await import('./connection.ts')).connect(root, settings);
}

export async function withTemporalDriver<Result>(
  project: Project,
  settings: TemporalSettings,
  work: (driver: Driver) => Promise<Result>,
): Promise<Result> {
  requirePackages();
  return (await import('./owner/driver.ts')).withSharedDriver(project, settings, work);
}

/** Takes steps from Temporal until `drain` fires. */
export async function serveSteps(settings: TemporalSettings, options: ServeOptions): Promise<void> {
  requirePackages();
  return (await import('./worker/serve.ts')).serve(settings, options);
}
