import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { UsageError } from '../../../core/errors.ts';
import { pathOfPicture } from '../../../services/app/pictures.ts';
import { API_ROOT } from '../../api/operations.ts';
import type { Hive } from '../handlers/handler.ts';
import { MalformedError } from '../handlers/perform.ts';
import { createApi } from './api.ts';
import { pagePass, sameSite } from './guards.ts';
import { LOCKED_STYLE } from './locked-page.ts';

/** Beside the built code. */
const PAGE_FOLDER = fileURLToPath(new URL('web', import.meta.url));
const OWN_FILES_ONLY = { defaultSrc: ["'self'"], baseUri: ["'none'"], frameAncestors: ["'none'"] };

function statusOf(error: Error): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof MalformedError) return 400;
  return error instanceof UsageError ? 422 : 500;
}

export function createApp(hive: Hive, { host, token }: { host: string; token: string }): Hono {
  const app = new Hono();
  app.onError((error, context) =>
    context.json({ error: error instanceof UsageError ? error.reason : error.message }, statusOf(error)),
  );
  app.use(secureHeaders({ contentSecurityPolicy: OWN_FILES_ONLY, strictTransportSecurity: false }), sameSite(host));
  app.use((context, next) => {
    context.header('cache-control', context.req.path.startsWith('/assets/') ? 'private, max-age=86400' : 'no-store');
    return next();
  });
  app.route(API_ROOT, createApi(hive, token));
  app.get(LOCKED_STYLE, serveStatic({ root: PAGE_FOLDER }));
  app.use(pagePass(token));
  app.get('/assets/*', serveStatic({ root: PAGE_FOLDER }), (context) => context.notFound());
  app.get('/pictures/:name', async (context) => {
    const file = pathOfPicture(hive.project, context.req.param('name'));
    return existsSync(file)
      ? context.body(await readFile(file), 200, { 'content-type': 'image/png' })
      : context.notFound();
  });
  app.get('*', serveStatic({ root: PAGE_FOLDER, path: 'index.html' }));
  return app;
}
