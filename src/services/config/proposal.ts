import { isAbsolute, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Document, isCollection, isMap } from 'yaml';
import { UsageError } from '../../core/errors.ts';
import { PRESETS } from '../agents/api/presets.ts';
import { type ApiSettings, PROVIDERS } from '../agents/api/settings.ts';
import type { AgentSettings } from '../agents/settings.ts';
import { detectApp } from '../app/detect.ts';
import type { AppSettings } from '../app/settings.ts';
import { openTree } from '../source/tree.ts';
import { writeWhole } from '../workspace/files.ts';
import type { Repository } from '../workspace/repository.ts';
import { resolveCommit } from '../workspace/repository.ts';
import { readCi } from './ci/from-ci.ts';
import { type Commands, detectCommands } from './detected.ts';
import { SCHEMA_FILE } from './json-schema.ts';
import { findConfigFile, loadSharedLayers, mergeLayers } from './load.ts';
import { parseConfig } from './parse.ts';
import { type Config, type ConfigFile, DEFAULTS } from './schema.ts';
import { pickTeam } from './team.ts';

/** What `hive setup` would write. */
export interface Proposal extends Commands {
  app?: AppSettings;
  services?: ConfigFile['services'];
  agents: Record<string, AgentSettings>;
  roles: Partial<Record<'planner' | 'executor' | 'reviewer', string[]>>;
  /** What holds without the file: the user's own configuration, and the installed agents. */
  inherited: Config;
}

const NOTES = {
  agents: 'Who can work here. Keys are read from the environment, never from this file.',
  roles: 'Who does what. A list is an order of fallback.',
  setup: 'Prepares a fresh checkout.',
  checks: 'Hive runs these itself, on a clean checkout. Only work that passes is verified.',
  services: 'These run beside each checkout, on a port of its own.',
  app: 'Hive starts this before and after a change, and compares the pages. Add yours, and let "seed" make sample data.',
  limits: 'US dollars. A run that reaches a cap waits for you.',
};
const NO_CHECKS = `# No test command was found. Without one, no run ends better than "unverified".
# checks:
#   test: make test
`;

export function presetAgent(provider: (typeof PROVIDERS)[number]): [string, ApiSettings] {
  const { model, keyVariable } = PRESETS[provider];
  return [`${provider}-api`, { type: 'api', provider, model, ...(keyVariable && { apiKeyEnv: keyVariable }) }];
}

export function agentNamesOf({ inherited, agents }: Proposal): string[] {
  return Object.keys({ ...inherited.agents, ...agents });
}

export function withSuggestedRoles(proposal: Proposal): Proposal {
  const { inherited, agents } = proposal;
  if (agentNamesOf(proposal).length === 0) return proposal;
  const { planner, executor, reviewer } = pickTeam({ ...inherited, agents: { ...inherited.agents, ...agents } });
  return { ...proposal, roles: { planner: planner.agents, executor: executor.agents, reviewer: reviewer.agents } };
}

export async function propose({ root }: Repository): Promise<Proposal> {
  const layers = await loadSharedLayers();
  const inherited = mergeLayers(layers);
  const own = layers.flatMap(({ source, values }) => (source === 'detected' ? [] : Object.keys(values.agents ?? {})));
  const keyed = PROVIDERS.filter((provider) => process.env[PRESETS[provider].keyVariable ?? '']?.trim());
  // An agent of the same name would replace the user's own, with its model and arguments.
  const found = [...Object.entries(inherited.agents), ...keyed.map(presetAgent)].filter(
    ([name]) => !own.includes(name),
  );
  const head = await resolveCommit(root, 'HEAD');
  return withSuggestedRoles({
    agents: Object.fromEntries(found),
    roles: {},
    inherited,
    ...(await detectCommands(root)),
    app: head ? await detectApp(await openTree(root, head)) : undefined,
  });
}

/** Relative where Hive is installed in the project, so that it holds for everyone who clones it. */
function schemaAddress(root: string): string {
  const file = fileURLToPath(new URL(SCHEMA_FILE, import.meta.url));
  const path = relative(root, file);
  return path.startsWith('..') || isAbsolute(path) ? pathToFileURL(file).href : `./${path.replaceAll('\\', '/')}`;
}

function section(key: keyof typeof NOTES, value: string | object | undefined): string[] {
  if (!value || Object.keys(value).length === 0) return [];
  const document = new Document({ [key]: value });
  const node = document.get(key, true);
  for (const { value: member } of isMap(node) ? node.items : []) if (isCollection(member)) member.flow = true;
  return [`# ${NOTES[key]}\n${document.toString({ lineWidth: 0 })}`];
}

export function writeProposal(root: string, proposal: Proposal): { file: string; config: ConfigFile } {
  const { agents, roles, setup, checks, inherited } = proposal;
  const oneOrList = Object.entries(roles).map(([role, names]) => [role, names.length === 1 ? names[0] : names]);
  // A cap that the user has set for all projects stays in force.
  const caps = (['runCost', 'dayCost'] as const).filter((cap) => inherited.limits[cap] === DEFAULTS.limits[cap]);
  const text = [
    `# yaml-language-server: $schema=${schemaAddress(root)}\n`,
    ...section('agents', agents),
    ...section('roles', Object.fromEntries(oneOrList)),
    ...section('setup', setup),
    ...(checks ? section('checks', checks) : [NO_CHECKS]),
    ...section('services', proposal.services),
    ...section('app', proposal.app),
    ...section('limits', Object.fromEntries(caps.map((cap) => [cap, DEFAULTS.limits[cap]]))),
  ].join('\n');
  const file = findConfigFile(root) ?? join(root, 'hive.yaml');
  const config = parseConfig(text, file);
  writeWhole(file, text);
  return { file, config };
}

/** With the commands of the CI's job in place of those that Hive detects. `notes` say what was taken, and what was not. */
export async function withCi(
  { root }: Repository,
  proposal: Proposal,
): Promise<{ proposal: Proposal; notes: string[] }> {
  const head = await resolveCommit(root, 'HEAD');
  const found = head && (await readCi(await openTree(root, head)));
  if (!found)
    throw new UsageError(
      'No committed job of GitHub Actions or GitLab CI was seen to run tests. Leave out --from-ci, and name the command under "checks".',
    );
  const { job, leftOut, setup = proposal.setup, checks, services } = found;
  return {
    proposal: { ...proposal, setup, checks, services },
    notes: [`Taken from the job ${job}.`, ...leftOut.map((each) => `Left out: ${each}`)],
  };
}
