import * as z from 'zod';
import { get, page, paging, text, whole } from './operation.ts';
import * as answers from './schemas.ts';

function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}

const days = whole(1, 3660).describe('Today and the days before it');
const timeZone = text
  .refine(isTimeZone, 'It is no time zone such as Europe/Oslo')
  .optional()
  .describe("In which the days begin; the server's by default");
const period = { days: days.default(30), timeZone };

export const INSIGHT_OPERATIONS = {
  listDiagnostics: get(
    '/diagnostics',
    'List failures, newest first',
    { ...paging, days: days.optional(), timeZone },
    page(z.record(z.string(), z.unknown())),
  ),
  cost: get('/cost', 'Spending by day, agent and phase', period, answers.cost),
  statistics: get(
    '/statistics',
    'Failures by phase, kind and agent, and how each builder fares',
    period,
    answers.statistics,
  ),
};
