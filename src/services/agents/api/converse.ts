import { readFileSync } from 'node:fs';
import { firstLine } from '../../../base/text/clip.ts';
import { digest } from '../../../base/text/digest.ts';
import { failed, passed } from '../../../core/outcome.ts';
import type { AgentCall, AgentResult } from '../agent.ts';
import { History, newTranscript } from './history.ts';
import { instructionsFor } from './instructions.ts';
import { runTurns } from './loop.ts';
import { loadModel } from './model.ts';
import { keyVariableOf } from './presets.ts';
import { Retrier } from './retry.ts';
import type { ApiSettings } from './settings.ts';
import { describeTools } from './toolbox.ts';
import { loadTranscript, saveTranscript } from './transcript.ts';
import { findWindow } from './window.ts';

const REFUSES_IMAGES = /image|vision|multimodal/i;

/** Starts or continues a conversation, and keeps it for a revision or for the time after a usage limit. */
export async function converse(settings: ApiSettings, key: string | undefined, call: AgentCall): Promise<AgentResult> {
  const window = await new Retrier(call).send(() => findWindow(settings, key, call));
  if (window.outcome === 'failed') return window;
  const { tokens, advice } = window.value;

  const owner = digest([settings.provider, settings.baseUrl, settings.model, describeTools(call.access)]);
  // A continued conversation keeps its instructions although AGENTS.md may have changed: signed thinking depends on them.
  const transcript = (await loadTranscript(call, owner)) ?? newTranscript(await instructionsFor(call, tokens));
  const images = (call.images ?? []).map(({ path, mediaType }) => ({
    type: 'image' as const,
    image: readFileSync(path),
    mediaType,
  }));
  const sequel = transcript.turns.length > 0 ? call.sequel : undefined;
  const history = new History(transcript, call.prompt, tokens, images, sequel);
  if (!history.promptFits()) {
    return failed('provider', `The prompt does not fit in a context window of ${tokens} tokens. ${advice}`);
  }

  const model = await loadModel(settings, key);
  const retrier = new Retrier(call);
  const result = await runTurns({ model, history, retrier, keyVariable: keyVariableOf(settings) }, call);
  if (result.outcome === 'failed' && images.length > 0 && REFUSES_IMAGES.test(result.message)) {
    call.notice?.(`Its model gets no attached picture: ${firstLine(result.message, 200)}`);
    return converse(settings, key, { ...call, images: [] });
  }
  if (result.outcome === 'failed' && result.kind !== 'rate_limit') return result;
  const conversation = await saveTranscript(call, owner, transcript);
  return result.outcome === 'passed' ? passed({ text: result.value, conversation }) : { ...result, conversation };
}
