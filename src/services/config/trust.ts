// A clone's settings may name programs to start, and addresses that get the user's keys. These count only once trusted.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digest } from '../../base/text/digest.ts';
import { UsageError } from '../../core/errors.ts';
import { keyVariableOf } from '../agents/api/presets.ts';
import type { AgentSettings } from '../agents/settings.ts';
import { git } from '../workspace/git.ts';
import { commonFolderOf, gitFolderOf } from '../workspace/git-folders.ts';
import { findConfigFile, loadLayers, loadSharedLayers, mergeLayers } from './load.ts';
import { programFilesAt } from './program-files.ts';
import type { ConfigFile } from './schema.ts';
import { addTrusted, isTrustGivenByVariable, REPOSITORY, readTrusted } from './trust-record.ts';

/** A setting that needs trust. */
export interface Grant {
  /** Such as `agents.team`, `forge` or `.mcp.json`. */
  key: string;
  /** What Hive would do with it, in words. */
  effect: string;
}

export class UntrustedError extends UsageError {
  readonly root: string;
  readonly grants: Grant[];

  constructor(root: string, grants: Grant[], commit?: string) {
    const advice = `To allow that, run "hive trust${commit ? ` ${commit.slice(0, 8)}` : ''}", or in CI set HIVE_TRUST=1.`;
    super(`This repository is not trusted to do this:\n${describeGrants(grants)}\n${advice}`);
    this.root = root;
    this.grants = grants;
  }
}

export function describeGrants(grants: Grant[]): string {
  return grants.map(({ key, effect }) => `  ${key}: ${effect}`).join('\n');
}

function effectOf(agent: AgentSettings): string | undefined {
  if (agent.type === 'api') {
    const variable = keyVariableOf(agent);
    if (!agent.baseUrl && variable === keyVariableOf({ ...agent, apiKeyEnv: undefined })) return undefined;
    return `send your code${variable ? ` and $${variable}` : ''} to ${agent.baseUrl ?? agent.provider}`;
  }
  const command = 'command' in agent ? agent.command : [agent.bin ?? agent.type, ...(agent.args ?? [])];
  const hasEnv = Object.keys(agent.env ?? {}).length > 0;
  if (!('command' in agent) && command.join() === agent.type && !hasEnv) return undefined;
  return `run ${JSON.stringify(command)}${hasEnv ? ` with ${JSON.stringify(agent.env)}` : ''}`;
}

export function grantsOf({ agents = {}, forge, engine }: ConfigFile): Grant[] {
  const address = engine?.type === 'temporal' && engine.address;
  const effects = {
    ...Object.fromEntries(Object.entries(agents).map(([name, agent]) => [`agents.${name}`, effectOf(agent)])),
    forge: forge?.url && `send your forge's token to ${forge.url}`,
    engine: address && `send tasks and your key for Temporal to ${address}`,
  };
  return Object.entries(effects).flatMap(([key, effect]) => (effect ? { key, effect } : []));
}

/** As in the programs themselves, trust in such a file outlasts its edits. */
export async function programGrants(root: string, commit = 'HEAD', types?: string[]): Promise<Grant[]> {
  return (await programFilesAt(root, commit, types)).map(({ program, path }) => ({
    key: path,
    effect: `have ${program} start the programs and use the addresses that it names`,
  }));
}

/** Records trust in the settings, and in the repository's own commands. */
export function trust(root: string, grants: Grant[]): void {
  addTrusted(commonFolderOf(gitFolderOf(root)), [REPOSITORY, ...grants.map(digest)]);
}

/** The grants that the user wrote: in their own config, or in a hive.yaml that git does not track. */
async function usersOwn(root: string): Promise<Grant[]> {
  const file = findConfigFile(root);
  const isTracked = file && (await git(root, ['ls-files', '--', `:(icase,literal)${basename(file)}`]));
  const layers = await (isTracked ? loadSharedLayers() : loadLayers(root));
  return layers.flatMap(({ values }) => grantsOf(values));
}

interface Needs {
  /** The agents that will be called. By default all, and then the forge and the engine too. */
  agents?: string[];
  /** The commit that the settings are from, if not the working tree. */
  commit?: string;
}

/** Throws `UntrustedError` if `config` has settings that came with a clone, and that the user has not trusted. */
export async function requireTrust(root: string, config: ConfigFile, { agents, commit }: Needs = {}): Promise<void> {
  const gitFolder = commonFolderOf(gitFolderOf(root));
  const trusted = readTrusted(gitFolder);
  const types = Object.entries(config.agents ?? {}).flatMap(([name, { type }]) =>
    (agents?.includes(name) ?? true) ? type : [],
  );
  const ofPrograms = await programGrants(root, commit, types);
  const isNeeded = (grant: Grant): boolean =>
    ofPrograms.includes(grant) || (agents?.some((name) => grant.key === `agents.${name}`) ?? true);
  const unknown = [...grantsOf(config), ...ofPrograms].filter((grant) => !trusted?.includes(digest(grant)));
  if (!unknown.some(isNeeded)) return;
  if (!trusted)
    return trust(root, [...unknown, ...grantsOf(mergeLayers(await loadLayers(root))), ...(await programGrants(root))]);
  const own = ((await git(root, ['remote'])) ? await usersOwn(root) : unknown).map(digest);
  // The user's own settings stay trusted once they are committed and pushed.
  if (own.length > 0 && existsSync(join(gitFolder, 'hive'))) addTrusted(gitFolder, own);
  const untrusted = unknown.filter((grant) => isNeeded(grant) && !own.includes(digest(grant)));
  if (untrusted.length > 0 && !isTrustGivenByVariable()) throw new UntrustedError(root, untrusted, commit);
}
