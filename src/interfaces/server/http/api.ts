import { OpenAPIHono } from '@hono/zod-openapi';
import type { HonoRequest } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { UsageError } from '../../../core/errors.ts';
import { tipOf } from '../../../operations/history/branch.ts';
import type { Project } from '../../../operations/project.ts';
import { MAX_ATTACHMENT_BYTES } from '../../../services/workspace/attachments.ts';
import type { OperationName } from '../../api/operations.ts';
import { OPERATION_NAMES, OPERATIONS } from '../../api/operations.ts';
import type { Hive } from '../handlers/handler.ts';
import { MalformedError, perform } from '../handlers/perform.ts';
import { streamEvents } from './events.ts';
import { bearer } from './guards.ts';
import { onlyOnce } from './once.ts';
import { documentOf } from './openapi.ts';

const MAX_BODY_BYTES = 1_000_000;
/** These take attachments, which base64 makes a third larger. */
const TAKES_ATTACHMENTS = /\/runs(\/[^/]+\/continue)?$/;
const MAX_BODY_BYTES_WITH_ATTACHMENTS = MAX_BODY_BYTES + Math.ceil((MAX_ATTACHMENT_BYTES * 4) / 3);

async function bodyOf(request: HonoRequest): Promise<Record<string, unknown>> {
  const text = (await request.text()).trim();
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text || '{}'));
  } catch {
    throw new MalformedError('The body must be a JSON object.');
  }
}

const TAKE_BRANCHES: OperationName[] = ['getDiff', 'getFile', 'previewApply', 'startPreview', 'applyRun'];

async function requireSubject(project: Project, name: OperationName, id: string): Promise<void> {
  if (TAKE_BRANCHES.includes(name) && (await tipOf(project, id))) return;
  try {
    if (OPERATIONS[name].path.startsWith('/runs')) project.runs.find(id);
    else project.board.get(id);
  } catch (error) {
    throw error instanceof UsageError ? new HTTPException(404, { message: error.reason }) : error;
  }
}

export function createApi(hive: Hive, token: string): OpenAPIHono {
  const api = new OpenAPIHono();
  const document = documentOf(api);
  api.use(bearer(token), (context, next) => {
    const maxSize = TAKES_ATTACHMENTS.test(context.req.path) ? MAX_BODY_BYTES_WITH_ATTACHMENTS : MAX_BODY_BYTES;
    const error = `The body is larger than the limit of ${maxSize} bytes.`;
    return bodyLimit({ maxSize, onError: () => context.json({ error }, 413, { connection: 'close' }) })(context, next);
  });

  api.post('*', onlyOnce(hive.project));
  for (const name of OPERATION_NAMES) {
    const { method, path } = OPERATIONS[name];
    api.on(method, path.replace('{id}', ':id'), async (context) => {
      const id = context.req.param('id');
      if (id !== undefined) await requireSubject(hive.project, name, id);
      const given = method === 'get' ? context.req.query() : await bodyOf(context.req);
      return context.json(await perform(hive, name, { ...given, ...context.req.param() }));
    });
  }
  api.get('/events', (context) => streamEvents(context, hive));
  api.get('/openapi.json', (context) => context.json(document));
  api.all('*', (context) => context.json({ error: 'There is no such route. openapi.json lists them.' }, 404));
  return api;
}
