import type { ClientContext } from '@agentclientprotocol/sdk/unstable';
import type { Session } from './session.ts';

/** ACP does not say what a mode allows. These are the usual names of those that ask before writing, best first. */
const CAREFUL_MODES = ['read-only', 'default', 'plan'];

function carefulMode(offered: (string | undefined)[] = []): string | undefined {
  return CAREFUL_MODES.find((mode) => offered.includes(mode));
}

/** Leaves a mode that approves everything, in which Hive would never be asked and so could not refuse. */
export async function askBeforeWriting(agent: ClientContext, { id, modes, configOptions }: Session): Promise<void> {
  const option = configOptions?.find(({ category }) => category === 'mode');
  const value = carefulMode(option?.options?.map((choice) => choice.value));
  const modeId = carefulMode(modes?.availableModes.map((mode) => mode.id));
  if (option && value) {
    await agent.request('session/set_config_option', { sessionId: id, configId: option.id, value });
  } else if (modeId && modeId !== modes?.currentModeId) {
    await agent.request('session/set_mode', { sessionId: id, modeId });
  }
}
