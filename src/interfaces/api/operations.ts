// Everything that can be asked of Hive from outside. The routes, the OpenAPI document, the client and the MCP tools
// are all made from this table.

import * as z from 'zod';
import { INSIGHT_OPERATIONS } from './insight-operations.ts';
import { get, post } from './operation.ts';
import { RUN_OPERATIONS } from './run-operations.ts';
import * as answers from './schemas.ts';
import { TASK_OPERATIONS } from './task-operations.ts';

export const API_ROOT = '/api/v1';

export const OPERATIONS = {
  overview: get('/overview', 'What runs now, and what needs a person', {}, answers.overview),
  team: get(
    '/team',
    'The workflows and agents that a run can be given',
    {},
    z.object({ workflows: z.array(z.string()), agents: z.array(z.string()), hasApp: z.boolean() }),
  ),
  setKeys: post(
    '/keys',
    "Give the server agents' keys that were set after it started",
    { keys: z.record(z.string(), z.string()).describe('By the names of their variables') },
    z.object({}),
  ),
  ...RUN_OPERATIONS,
  ...TASK_OPERATIONS,
  ...INSIGHT_OPERATIONS,
};

export type OperationName = keyof typeof OPERATIONS;
export type RequestOf<Name extends OperationName> = z.input<(typeof OPERATIONS)[Name]['input']>;
export type InputOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['input']>;
export type AnswerOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['output']>;

export const OPERATION_NAMES = Object.keys(OPERATIONS) as OperationName[];
