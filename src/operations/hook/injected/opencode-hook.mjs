// OpenCode has plugins where other programs have hooks. This one sends Hive's hook the events that Claude Code would.
import { execFile } from 'node:child_process';

/**
 * @typedef {{ type: string, text?: string, synthetic?: boolean }} Part
 * @typedef {{ reason?: string, systemMessage?: string }} Output
 * @typedef {object} Client
 * @property {{ get(call: object): Promise<{ data?: { parentID?: string } }>, promptAsync(call: object): Promise<unknown> }} session
 * @property {{ showToast(call: object): Promise<unknown> }} tui
 */

/**
 * @param {string[]} command
 * @param {object} event
 * @returns {Promise<Output>}
 */
function send([program = '', ...args], event) {
  return new Promise((resolve) => {
    const child = execFile(program, args, (error, stdout) =>
      resolve(error ? { systemMessage: `Hive's hook checked nothing. ${error.message}` } : JSON.parse(stdout || '{}')),
    );
    child.stdin?.on('error', () => {}).end(JSON.stringify(event));
  });
}

/** @param {string[]} command */
export const hookPlugin =
  (command) =>
  /** @param {{ client: Client, directory: string }} context */
  async ({ client, directory }) => {
    /** The turn of each conversation that is under way, with the agent and the model that the user chose for it. */
    const turns = new Map();

    /**
     * @param {string} id
     * @param {object} event
     */
    async function answer(id, event) {
      const { reason, systemMessage } = await send(command, { session_id: id, cwd: directory, ...event });
      if (systemMessage)
        await client.tui.showToast({ body: { message: systemMessage, variant: 'info', duration: 30_000 } });
      return reason;
    }

    return {
      /**
       * @param {{ sessionID: string, agent?: string, model?: object }} input
       * @param {{ parts: Part[] }} message
       */
      async 'chat.message'({ sessionID: id, agent, model }, { parts }) {
        // A subagent's work is checked when its parent stops.
        if ((await client.session.get({ path: { id } })).data?.parentID) return;
        const prompt = parts
          .flatMap(({ type, text, synthetic }) => (type === 'text' && !synthetic ? text : []))
          .join('\n');
        const isSentBack = turns.get(id)?.reason === prompt;
        turns.set(id, { agent, model, isSentBack });
        if (!isSentBack) await answer(id, { hook_event_name: 'UserPromptSubmit', prompt });
      },

      /** @param {{ event: { type: string, properties: { sessionID?: string, error?: { name: string } } } }} input */
      async event({ event: { type, properties } }) {
        const { sessionID: id = '', error } = properties;
        if (type === 'session.error' && error?.name === 'MessageAbortedError') turns.delete(id);
        const turn = turns.get(id);
        if (type !== 'session.idle' || !turn || turn.reason) return;
        turns.delete(id);
        const reason = await answer(id, { hook_event_name: 'Stop', stop_hook_active: turn.isSentBack });
        if (!reason) return;
        const { agent, model } = turn;
        turns.set(id, { reason });
        await client.session.promptAsync({
          path: { id },
          body: { agent, model, parts: [{ type: 'text', text: reason }] },
        });
      },
    };
  };
