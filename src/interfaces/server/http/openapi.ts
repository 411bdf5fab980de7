import type { OpenAPIHono, RouteConfig } from '@hono/zod-openapi';
import * as z from 'zod';
import packageJson from '../../../../package.json' with { type: 'json' };
import type { Operation } from '../../api/operation.ts';
import { API_ROOT, OPERATION_NAMES, OPERATIONS } from '../../api/operations.ts';
import { event, problem } from '../../api/schemas.ts';

const PROBLEMS = {
  400: 'The request is malformed',
  401: 'The token is missing or wrong',
  403: 'The Host or the Origin is foreign',
  404: 'There is no such run or task',
  413: 'The body is too large',
  422: 'Hive refuses, and says why',
};

function json(schema: z.ZodType): { content: { 'application/json': { schema: z.ZodType } } } {
  return { content: { 'application/json': { schema } } };
}

const problems = Object.fromEntries(
  Object.entries(PROBLEMS).map(([status, description]) => [status, { description, ...json(problem) }]),
);

function routeOf(operationId: string, { method, path, summary, input, output }: Operation): RouteConfig {
  const { id, ...rest } = input.shape;
  const others = z.strictObject(rest);
  return {
    operationId,
    method,
    path,
    summary,
    request: { params: id && z.object({ id }), ...(method === 'get' ? { query: others } : { body: json(others) }) },
    responses: { 200: { description: 'The answer', ...json(output) }, ...problems },
  };
}

export function documentOf(api: OpenAPIHono): object {
  const registry = api.openAPIRegistry;
  registry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  for (const name of OPERATION_NAMES) registry.registerPath(routeOf(name, OPERATIONS[name]));
  registry.registerPath({
    operationId: 'events',
    method: 'get',
    path: '/events',
    summary: 'Server-sent events: `ready` first, `run` for each event of any run, `change` after any write',
    request: {
      query: z.object({ after: z.int().min(0).optional() }),
      headers: z.object({ 'Last-Event-ID': z.string().optional() }),
    },
    responses: { 200: { description: 'The stream', content: { 'text/event-stream': { schema: event } } }, ...problems },
  });
  return api.getOpenAPI31Document({
    openapi: '3.1.0',
    info: { title: 'Hive', version: packageJson.version },
    servers: [{ url: API_ROOT }],
    security: [{ token: [] }],
  });
}
