import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { modelMessageSchema } from 'ai';
import envPaths from 'env-paths';
import * as z from 'zod';
import { withSecretsDecrypted, withSecretsEncrypted } from '../../../base/store/encryption.ts';
import { messageOf } from '../../../core/errors.ts';
import type { AgentCall } from '../agent.ts';

/** Longer than a weekly usage limit lasts. */
const KEPT_MS = 14 * 24 * 3_600_000;

const turnSchema = z.object({
  messages: z.array(modelMessageSchema),
  /** What stays of the turn once it is dropped. */
  note: z.string(),
});
export type Turn = z.infer<typeof turnSchema>;

const transcriptSchema = z.object({
  system: z.string(),
  /** The prompts before this one, with their turns. */
  earlier: z.array(turnSchema),
  prompt: z.string(),
  notes: z.string(),
  turns: z.array(turnSchema),
  bytesPerToken: z.number().positive(),
});
/** All that is needed to continue a conversation. */
export type Transcript = z.infer<typeof transcriptSchema>;

/** Outside the repository and the run's store, since a transcript is large and holds whatever the model has read. */
function folder(): string {
  return join(envPaths('hive', { suffix: '' }).cache, 'conversations');
}

async function removeOldFiles(): Promise<void> {
  for (const name of await readdir(folder())) {
    const file = join(folder(), name);
    // Another run may have removed it meanwhile.
    const found = await stat(file).catch(() => undefined);
    if (found && found.mtimeMs < Date.now() - KEPT_MS) await rm(file, { force: true });
  }
}

/** Writes a new file each time, since a step that is tried again continues from the same point. Returns its name. */
export async function saveTranscript(
  { log }: AgentCall,
  owner: string,
  transcript: Transcript,
): Promise<string | undefined> {
  const name = `${owner}-${randomUUID()}`;
  try {
    await mkdir(folder(), { recursive: true, mode: 0o700 });
    await removeOldFiles();
    await writeFile(join(folder(), `${name}.json`), withSecretsEncrypted(JSON.stringify(transcript)), { mode: 0o600 });
    return name;
  } catch (error) {
    log(`The conversation is not kept, so a revision will start afresh: ${messageOf(error)}\n`);
    return undefined;
  }
}

/** `owner` stands for the model and its tools. No other can continue the conversation. */
export async function loadTranscript({ conversation, log }: AgentCall, owner: string): Promise<Transcript | undefined> {
  if (!conversation?.startsWith(`${owner}-`) || !/^[\w-]+$/.test(conversation)) return undefined;
  try {
    const saved: unknown = JSON.parse(
      withSecretsDecrypted(await readFile(join(folder(), `${conversation}.json`), 'utf8')),
    );
    transcriptSchema.parse(saved);
    // The schema's own output may reorder or drop keys, and providers check that earlier messages are unchanged.
    return saved as Transcript;
  } catch (error) {
    log(`The earlier conversation cannot be read, so this one starts afresh: ${messageOf(error)}\n`);
    return undefined;
  }
}
