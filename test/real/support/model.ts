import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';

/** What every scripted answer claims to have used. */
export const TOKENS = { input: 1000, output: 50 };

const usage = {
  prompt_tokens: TOKENS.input,
  input_tokens: TOKENS.input,
  promptTokenCount: TOKENS.input,
  completion_tokens: TOKENS.output,
  output_tokens: TOKENS.output,
  candidatesTokenCount: TOKENS.output,
  total_tokens: TOKENS.input + TOKENS.output,
  totalTokenCount: TOKENS.input + TOKENS.output,
};

export const say = (content) => ({ content, usage });
export const useTool = (name, input) => ({ toolCalls: [{ name, arguments: JSON.stringify(input) }], usage });
export const refuse = (status, type, message, retryAfter?) => ({ status, error: { type, message }, retryAfter });
export const hitLimit = (content) => ({ ...say(content), finishReason: 'length' });
/** The stream ends in good order, but half way through the answer. */
export const cutOff = (content) => ({ ...say(content), cut: true });
export const hang = () => new Promise(() => {});

/** What aimock cannot do: name a reset time, cut a stream in good order, and hit the limit in the Responses API. */
function amend(body, step) {
  if (step.error?.type === 'usage_limit_reached' && step.retryAfter) {
    return JSON.stringify({ error: { ...step.error, resets_at: Math.floor(Date.now() / 1000) + step.retryAfter } });
  }
  const events = body.split(/(?<=\n\n)/);
  if (step.cut) return events.slice(0, Math.floor(events.length / 2)).join('');
  if (step.finishReason !== 'length') return body;
  return body
    .replaceAll('response.completed', 'response.incomplete')
    .replace('"status":"incomplete"', '$&,"incomplete_details":{"reason":"max_output_tokens"}');
}

/**
 * A model on loopback that speaks the OpenAI, Anthropic and Gemini protocols and follows a script.
 * Each request that offers tools takes the next step, and the last step repeats. A step may be a function of the request.
 */
export async function startModel() {
  const requests = [];
  const bodies = [];
  let steps = [];
  let last = {};
  const stopping = new AbortController();

  const mock = new LLMock({ host: '127.0.0.1', port: 0 });
  mock.addFixture({
    match: { predicate: () => true },
    async response(request) {
      // Programs also ask for titles and summaries, and offer no tools then.
      if (!request.tools?.length) return say('A title');
      requests.push(request);
      const step = steps.length > 1 ? steps.shift() : steps[0];
      last = await (typeof step === 'function' ? step(request) : step);
      return last;
    },
  });
  await mock.start();

  async function relay(request, response) {
    const sent = await text(request);
    bodies.push(sent);
    const answer = await fetch(`${mock.url}${request.url}`, {
      method: request.method,
      signal: stopping.signal,
      headers: { 'content-type': 'application/json' },
      body: sent || undefined,
    });
    const body = await answer.text();
    for (const [name, value] of Object.entries(last.headers ?? {})) response.setHeader(name, value);
    response.writeHead(
      answer.status,
      [...answer.headers].filter(([name]) => /^(content-type|retry-after)$/.test(name)).flat(),
    );
    response.end(amend(body, last));
  }
  const front = createServer((request, response) => relay(request, response).catch(() => response.destroy()));
  await once(front.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${front.address().port}`,
    /** The requests that took a step, in the OpenAI chat format whatever their protocol. */
    requests,
    /** Every request as it was sent. */
    bodies,
    script(...next) {
      steps = next;
    },
    /** Resets every connection from now on. */
    goDown() {
      front.on('connection', (socket) => socket.resetAndDestroy());
    },
    /** Answers the request for a WebSocket as a proxy that forbids them does. */
    blockWebSockets(status) {
      const tries = [];
      front.on('upgrade', (request, socket) => {
        tries.push(request.url);
        socket.on('error', () => {}).end(`HTTP/1.1 ${status} Blocked\r\nContent-Length: 0\r\n\r\n`);
      });
      return tries;
    },
    async stop() {
      stopping.abort();
      front.close();
      front.closeAllConnections();
      await mock.stop();
    },
  };
}
