// `opencode run` prints neither its retries, which may wait for hours, nor its model. A plugin is told both.

/** @param {object} event */
const emit = (event) => process.stdout.write(`${JSON.stringify(event)}\n`);

export const hive = async () => ({
  /** @param {{ event: { type: string, properties?: { status?: { type: string }, info?: { modelID?: string } } } }} input */
  async event({ event: { type, properties: { status, info } = {} } }) {
    if (type === 'session.status' && status?.type === 'retry') emit(status);
    if (type === 'message.updated' && info?.modelID) emit({ type: 'model', model: info.modelID });
  },
});
