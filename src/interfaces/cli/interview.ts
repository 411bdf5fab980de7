import { confirm, isCancel, select, text } from '@clack/prompts';
import { PRESETS } from '../../services/agents/api/presets.ts';
import { PROVIDERS } from '../../services/agents/api/settings.ts';
import { agentNamesOf, type Proposal, presetAgent, withSuggestedRoles } from '../../services/config/proposal.ts';
import { listChecks } from '../../services/proof/checks.ts';

class Cancelled extends Error {}

const QUESTIONS = { executor: 'Who builds?', reviewer: 'Who reviews?', planner: 'Who plans?' };

async function answer<Value>(question: Promise<Value | symbol>): Promise<Exclude<Value, symbol>> {
  const value = await question;
  if (isCancel(value)) throw new Cancelled();
  return value as Exclude<Value, symbol>;
}

async function askForProvider(proposal: Proposal): Promise<Proposal> {
  const options = PROVIDERS.map((value) => ({ value, hint: PRESETS[value].keyVariable ?? 'needs no key' }));
  const message = 'No agent program or API key was found. Which provider will you use?';
  const none = { value: 'none', hint: 'only check changes' } as const;
  const provider = await answer(select<(typeof PROVIDERS)[number] | 'none'>({ message, options: [...options, none] }));
  if (provider === 'none') return proposal;
  const [name, agent] = presetAgent(provider);
  return withSuggestedRoles({ ...proposal, agents: { [name]: agent } });
}

async function askForRoles(proposal: Proposal): Promise<Proposal> {
  const options = agentNamesOf(proposal).map((value) => ({ value }));
  if (options.length < 2) return proposal;
  const roles = { ...proposal.roles };
  for (const role of ['executor', 'reviewer', 'planner'] as const) {
    const [initialValue] = roles[role] ?? [];
    const name = await answer(select({ message: QUESTIONS[role], options, initialValue }));
    if (name !== initialValue) roles[role] = [name];
  }
  return { ...proposal, roles };
}

async function askForModels(proposal: Proposal): Promise<Proposal> {
  const agents = { ...proposal.agents };
  for (const name of new Set(Object.values(proposal.roles).flat())) {
    const agent = agents[name];
    if (agent?.type !== 'api') continue;
    const model = await answer(text({ message: `Which model for ${name}?`, initialValue: agent.model }));
    agents[name] = { ...agent, model: model.trim() || agent.model };
  }
  return { ...proposal, agents };
}

async function askForChecks(proposal: Proposal): Promise<Proposal> {
  const checks: [string, string][] = [];
  for (const { name, run } of listChecks(proposal.checks ?? { test: '' })) {
    const command = await answer(text({ message: `The command for "${name}" (empty for none)`, initialValue: run }));
    if (command.trim()) checks.push([name, command.trim()]);
  }
  return { ...proposal, checks: checks.length > 0 ? Object.fromEntries(checks) : undefined };
}

/** Lets the user change what was found. Undefined if they back out. */
export async function interview(found: Proposal, replacing: string | undefined): Promise<Proposal | undefined> {
  try {
    if (replacing && !(await answer(confirm({ message: `Replace ${replacing}?`, initialValue: false })))) return;
    const staffed = agentNamesOf(found).length > 0 ? found : await askForProvider(found);
    return await askForRoles(staffed).then(askForModels).then(askForChecks);
  } catch (error) {
    if (error instanceof Cancelled) return undefined;
    throw error;
  }
}
