// An ACP agent that follows the script in its first argument, and writes what it is asked to the file $DIARY.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk/unstable';

let isSignedIn = false;
const { hello, session, sessionError, signsInBy, steps = [], response } = JSON.parse(process.argv[2]);
const note = (what) => appendFileSync(process.env.DIARY, `${JSON.stringify(what)}\n`);
const send = (client, update, sessionId = 'one') => client.notify('session/update', { sessionId, update });
const chunk = (text) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });

const STEPS = {
  say: (client, text, times = 1) => send(client, chunk(text.repeat(times))),
  update: send,
  async ask(client, toolCall, kinds = ['allow_always', 'allow_once', 'reject_always', 'reject_once']) {
    const options = kinds.map((kind) => ({ kind, name: kind, optionId: kind }));
    const { outcome } = await client.request('session/request_permission', { sessionId: 'one', toolCall, options });
    note({ answer: outcome.optionId ?? outcome.outcome });
  },
  fail: (_, ...error) => Promise.reject(new RequestError(...error)),
  exit: (_, code) => new Promise(() => process.stderr.write('Out of memory', () => process.exit(code))),
  linger: () => note({ pids: [process.pid, spawn('sleep', ['600'], { detached: true }).pid] }),
  hang: () => new Promise(() => {}),
};

const HANDLERS = {
  initialize: () => ({ protocolVersion: 1, ...hello }),
  authenticate({ params }) {
    isSignedIn = params.methodId === signsInBy;
    return isSignedIn ? {} : STEPS.fail(null, -32603, 'No such account');
  },
  'session/new'() {
    if (signsInBy && !isSignedIn) throw RequestError.authRequired();
    return sessionError ? STEPS.fail(null, ...sessionError) : { sessionId: 'one', ...session };
  },
  async 'session/load'({ client, params }) {
    if (params.sessionId !== 'one') throw RequestError.resourceNotFound();
    await send(client, chunk('Replayed. '));
    return {};
  },
  'session/set_mode': () => ({}),
  'session/set_config_option': () => ({ configOptions: [] }),
  async 'session/prompt'({ client }) {
    for (const [step, ...args] of steps) await STEPS[step](client, ...args);
    return { stopReason: 'end_turn', ...response };
  },
};

const app = agent({ name: 'scripted' });
for (const [method, handler] of Object.entries(HANDLERS)) {
  app.onRequest(method, (context) => {
    note({ method, ...context.params });
    return handler(context);
  });
}
console.log('A banner that is not JSON');
app.connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
