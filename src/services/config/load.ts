import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import which from 'which';
import { readUserFile } from '../../base/text/read.ts';
import { UsageError } from '../../core/errors.ts';
import { PROGRAMS } from '../agents/settings.ts';
import { pathsToCopy } from './copies.ts';
import { parseConfig } from './parse.ts';
import { type Config, type ConfigFile, DEFAULTS } from './schema.ts';
import { requireAgent } from './team.ts';
import { BUILT_IN_WORKFLOWS } from './workflows.ts';

const MAX_CONFIG_BYTES = 1_000_000;

export interface Layer {
  /** A file's path, or "detected". */
  source: string;
  values: ConfigFile;
}

/** The file that Hive reads, however its name is spelt. */
export function findConfigFile(folder: string, stem = 'hive'): string | undefined {
  const spelling = new RegExp(`^${stem}\\.ya?ml$`, 'i');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => spelling.test(name)) : [];
  if (names.length > 1) throw new UsageError(`${folder} has both ${names.join(' and ')}. Keep one.`);
  return names[0] && join(folder, names[0]);
}

async function readLayer(source: string | undefined): Promise<Layer[]> {
  return source ? [{ source, values: parseConfig(await readUserFile(source, MAX_CONFIG_BYTES), source) }] : [];
}

/** What holds in every repository: the user's own file, then what is installed. */
export async function loadSharedLayers(): Promise<Layer[]> {
  const installed = PROGRAMS.filter((program) => which.sync(program, { nothrow: true }));
  return [
    ...(await readLayer(findConfigFile(envPaths('hive', { suffix: '' }).config, 'config'))),
    { source: 'detected', values: { agents: Object.fromEntries(installed.map((type) => [type, { type }])) } },
  ];
}

/** The hive.yaml in the user's checkout: one layer, or none. */
export function loadOwnLayer(root: string): Promise<Layer[]> {
  return readLayer(findConfigFile(root));
}

/** The strongest first. */
export async function loadLayers(root: string): Promise<Layer[]> {
  return [...(await loadOwnLayer(root)), ...(await loadSharedLayers())];
}

function checkNames({ source, values }: Layer, agents: string[]): void {
  for (const [role, names] of Object.entries(values.roles ?? {})) {
    for (const name of [names].flat()) requireAgent(name, agents, `${source}: roles.${role}`);
  }
  for (const [workflow, phases] of Object.entries(values.workflows ?? {})) {
    const where = `${source}: workflows.${workflow}`;
    if (BUILT_IN_WORKFLOWS.includes(workflow))
      throw new UsageError(`${where}: a built-in workflow has that name.`, { inTerminal: 'Rename yours.' });
    for (const name of phases.flatMap((phase) => (typeof phase === 'string' ? [] : (phase.agent ?? [])))) {
      requireAgent(name, agents, where);
    }
  }
}

/** Agents, roles, limits and workflows are merged by name; any other key is taken whole from the stronger layer. */
function overlay(weaker: Config, { values }: Layer): Config {
  return {
    ...weaker,
    ...values,
    // Spread twice, so that the stronger layer's agents also come first.
    agents: { ...values.agents, ...weaker.agents, ...values.agents },
    roles: { ...weaker.roles, ...values.roles },
    limits: { ...weaker.limits, ...values.limits },
    workflows: { ...weaker.workflows, ...values.workflows },
  };
}

export function mergeLayers(layers: Layer[]): Config {
  return layers.reduceRight(overlay, DEFAULTS);
}

/** `base` is for a change in the user's own folder, which must not choose the ignored files that its checks get. */
export async function withCopies(root: string, config: Config, base?: string): Promise<Config> {
  return { ...config, copy: await pathsToCopy(root, config.copy, base) };
}

/** For work that calls no agent by name, and so must not mind one that is not installed, as in CI. */
export async function loadSettings(root: string): Promise<Config> {
  return withCopies(root, mergeLayers(await loadLayers(root)));
}

export async function loadConfig(root: string, suppliedAgents: string[] = []): Promise<Config> {
  const layers = await loadLayers(root);
  const config = mergeLayers(layers);
  for (const layer of layers) checkNames(layer, [...suppliedAgents, ...Object.keys(config.agents)]);
  return withCopies(root, config);
}
