import { setTimeout as sleep } from 'node:timers/promises';
import type {
  PermissionOptionKind,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionNotification,
  ToolCallUpdate,
  ToolKind,
} from '@agentclientprotocol/sdk/unstable';
import { firstLine } from '../../../base/text/clip.ts';
import type { Usage } from '../../../core/schemas/usage.ts';
import { addUsage } from '../add-usage.ts';
import type { AgentCall } from '../agent.ts';
import { saveConversation } from '../programs/conversation.ts';
import type { Session } from './session.ts';
import { tokensOf } from './usage.ts';

const READING: ToolKind[] = ['read', 'search', 'think'];
/** An answer for this once comes first, since one for always may be stored in the user's settings. */
const ALLOW: PermissionOptionKind[] = ['allow_once', 'allow_always'];
const REFUSE: PermissionOptionKind[] = ['reject_once'];
const QUIET_MS = 200;

interface Tool {
  kind: ToolKind;
  title: string;
}

/** Follows what the agent says and does in answer to one call. */
export class Turn {
  /** What it has said since its last tool call. */
  text = '';
  /** The title of the last tool call that was not permitted. */
  refused: string | undefined;
  #sessionCost = 0;
  #canLoad = false;
  readonly #call: AgentCall;
  readonly #tools = new Map<string, Tool>();
  #session: Session | undefined;
  #usage: Usage = {};
  #updates = 0;

  constructor(call: AgentCall) {
    this.#call = call;
  }

  /** Some agents go on replaying a session after they have said that it is loaded. That is not the new reply. */
  async replayed(): Promise<void> {
    for (let seen = -1; seen !== this.#updates; await sleep(QUIET_MS)) seen = this.#updates;
  }

  begin(session: Session, canLoad: boolean): void {
    this.#canLoad = canLoad;
    this.#session = session;
    this.#sessionCost = session.earlierCost;
    const model = session.configOptions?.find(({ category }) => category === 'model')?.currentValue;
    if (typeof model === 'string') this.#usage.model = model;
  }

  /** What a later call needs to continue the session, if the agent can load one. */
  conversation(): string | undefined {
    if (!this.#session || !this.#canLoad) return undefined;
    return saveConversation(this.#call, this.#session.id, { cost: this.#sessionCost });
  }

  count(response: unknown): void {
    this.#report(addUsage(this.#usage, tokensOf(response)));
  }

  gaveUp(): boolean {
    return this.refused !== undefined && !this.text.trim();
  }

  update({ sessionId, update }: SessionNotification): void {
    this.#updates++;
    if (sessionId !== this.#session?.id) return;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk': {
        const text = update.content.type === 'text' ? update.content.text : '';
        if (update.sessionUpdate === 'agent_message_chunk') this.text += text;
        this.#call.log(text);
        break;
      }
      case 'tool_call':
      case 'tool_call_update':
        this.#call.log(`\n> ${this.#track(update).title}: ${update.status ?? 'running'}\n`);
        break;
      case 'usage_update':
        if (update.cost?.currency === 'USD') this.#spend(update.cost.amount, this.#session.earlierCost);
        break;
      default:
        this.#call.log(`[${update.sessionUpdate}]\n`);
    }
  }

  permit({ toolCall, options }: RequestPermissionRequest): RequestPermissionResponse {
    const { kind, title } = this.#track(toolCall);
    const allowed = this.#call.access === 'write' || READING.includes(kind);
    const [option] = (allowed ? ALLOW : REFUSE).flatMap((wanted) => options.filter((one) => one.kind === wanted));
    if (!allowed || !option) {
      this.refused = title;
      this.#call.log(`\n> ${title}: not permitted\n`);
    }
    return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
  }

  /** Later messages about a tool call hold only what has changed. */
  #track({ toolCallId, kind, title }: ToolCallUpdate): Tool {
    const known = this.#tools.get(toolCallId);
    if (!known) this.text = '';
    const tool = { kind: kind ?? known?.kind ?? 'other', title: firstLine(title ?? known?.title ?? 'A tool', 80) };
    this.#tools.set(toolCallId, tool);
    this.#call.activity(tool.title);
    return tool;
  }

  #spend(total: number, earlier: number): void {
    // Agents report zero for a model whose price they do not know.
    if (total <= 0) return;
    this.#sessionCost = total;
    // A total that has fallen means that the agent counts from when it loaded the session.
    this.#report({ cost: total < earlier ? total : total - earlier });
  }

  #report(usage: Usage): void {
    this.#usage = { ...this.#usage, ...usage };
    this.#call.usage(this.#usage);
  }
}
