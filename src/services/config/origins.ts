import type { AgentSettings } from '../agents/settings.ts';
import { detectCommands } from './detected.ts';
import { type Layer, loadLayers, mergeLayers } from './load.ts';
import { type ConfigFile, DEFAULTS } from './schema.ts';
import { Secrets } from './secrets.ts';

export interface Origin {
  /** Such as `limits.retries`. */
  key: string;
  value: unknown;
  /** A file's path, "detected" or "default". */
  source: string;
}

function withoutEnvValues(agent: AgentSettings): AgentSettings {
  if (!('env' in agent && agent.env)) return agent;
  return { ...agent, env: Object.fromEntries(Object.keys(agent.env).map((name) => [name, '[hidden]'])) };
}

/** One entry for each thing that a stronger layer replaces whole. */
function entriesOf({
  agents = {},
  roles = {},
  limits = {},
  workflows = {},
  ...whole
}: ConfigFile): [string, unknown][] {
  const shown = Object.fromEntries(Object.entries(agents).map(([name, agent]) => [name, withoutEnvValues(agent)]));
  const byName = Object.entries({ agents: shown, roles, limits, workflows }).flatMap(([group, members]) =>
    Object.entries(members).map(([name, value]): [string, unknown] => [`${group}.${name}`, value]),
  );
  return [...byName, ...Object.entries(whole)];
}

/** Each value in force, with the layer that gave it. */
export async function configOrigins(root: string): Promise<Origin[]> {
  const layers: Layer[] = [
    ...(await loadLayers(root)),
    { source: 'detected', values: await detectCommands(root) },
    { source: 'default', values: DEFAULTS },
  ];
  const origins = new Map<string, Origin>();
  for (const { source, values } of layers) {
    for (const [key, value] of entriesOf(values)) if (!origins.has(key)) origins.set(key, { key, value, source });
  }
  return new Secrets(root, mergeLayers(layers)).hideIn([...origins.values()]);
}
