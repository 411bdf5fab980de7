// A server outlives the terminal that started it, so it lacks a key that was set later.

import { UsageError } from '../core/errors.ts';
import { loadSettings } from '../services/config/load.ts';
import type { Project } from './project.ts';

const USUAL_NAME = /^[A-Z][A-Z\d_]*_(API_KEY|TOKEN)$/;

async function testForKeys({ root }: Project): Promise<(name: string) => boolean> {
  // A slip in hive.yaml must not keep the dashboard from opening. Its pages report the slip.
  const { agents = {} } = await loadSettings(root).catch(() => ({ agents: undefined }));
  const named = Object.values(agents).map((agent) => agent.type === 'api' && agent.apiKeyEnv);
  return (name) => USUAL_NAME.test(name) || named.includes(name);
}

/** The agents' keys among this process's variables. */
export async function ownKeys(project: Project): Promise<Record<string, string>> {
  const isKey = await testForKeys(project);
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => (value && isKey(name) ? [[name, value]] : [])),
  );
}

/** Gives the keys to all that this process starts from now on. They are not stored. */
export async function takeKeys(project: Project, keys: Record<string, string>): Promise<void> {
  const isKey = await testForKeys(project);
  const other = Object.keys(keys).find((name) => !isKey(name));
  if (other) throw new UsageError(`${other} is not the name of a key.`);
  Object.assign(process.env, keys);
}
