import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import { publicEvent } from '../../../operations/history/timeline.ts';
import type { Project } from '../../../operations/project.ts';
import type { Hive } from '../handlers/handler.ts';

const POLL_MS = 200;
const BATCH = 500;
const KEEP_ALIVE_MS = 15_000;

/** Changes with every write to the store, by this process or another. */
function versionOf({ database }: Project): string | undefined {
  const sql = "SELECT data_version || ' ' || total_changes() AS version FROM pragma_data_version";
  return database.get<{ version: string }>(sql)?.version;
}

/** Returns the id of the last event sent. */
async function catchUp(stream: SSEStreamingApi, project: Project, after: number): Promise<number> {
  const events = project.history.after(after, BATCH);
  for (const event of events) {
    await stream.writeSSE({ event: 'run', id: String(event.id), data: JSON.stringify(publicEvent(event)) });
  }
  const last = events.at(-1)?.id ?? after;
  return events.length === BATCH && !stream.aborted ? catchUp(stream, project, last) : last;
}

/** The store is polled, which is how runs of other terminals are seen. */
export function streamEvents(context: Context, { project, background }: Hive): Response {
  const given = context.req.header('last-event-id') ?? context.req.query('after');
  if (given !== undefined && !/^\d+$/.test(given)) {
    throw new HTTPException(400, { message: "An event's id is a whole number." });
  }
  let last = Math.min(Number(given ?? Number.POSITIVE_INFINITY), project.history.lastId());
  return streamSSE(context, async (stream) => {
    let version = versionOf(project);
    let spokeAt = Date.now();
    await stream.writeSSE({ event: 'ready', id: String(last), data: '{}' });
    while (!stream.aborted && !background.signal.aborted) {
      const now = versionOf(project);
      last = await catchUp(stream, project, last);
      if (now !== version) await stream.writeSSE({ event: 'change', data: '{}' });
      version = now;
      if (Date.now() - spokeAt > KEEP_ALIVE_MS) {
        spokeAt = Date.now();
        await stream.write(':\n\n');
      }
      await stream.sleep(POLL_MS);
    }
  });
}
