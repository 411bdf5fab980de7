import { isDeepStrictEqual } from 'node:util';
import { quote } from 'shell-quote';
import * as z from 'zod';
import { valueAt } from '../../source/tables.ts';
import type { CiJob } from './job.ts';

const variables = z.record(z.string(), z.coerce.string()).catch({});
const step = z.object({
  run: z.coerce.string().optional(),
  if: z.coerce.string().optional(),
  env: variables,
  'working-directory': z.string().optional(),
});
const job = z.object({
  'runs-on': z.unknown().optional(),
  steps: z.array(step).catch([]),
  env: variables,
  services: z.record(z.string(), z.object({ image: z.string() })).catch({}),
  strategy: z
    .object({ matrix: z.record(z.string(), z.unknown()) })
    .optional()
    .catch(undefined),
  defaults: z.unknown().optional(),
});
const workflow = z.object({
  on: z.unknown().optional(),
  env: variables,
  jobs: z.record(z.string(), job.optional().catch(undefined)),
});

/** A condition that holds for an ordinary run on Linux. */
const USUALLY_TRUE = /^\W*(always|success|!cancelled)\(\)\W*$|== *'(ubuntu|linux)|!= *'(windows|macos)|cache-hit *!=/i;

/** The first value of each list, with what `include` adds to just that combination. */
function firstCombination({ include = [], exclude, ...lists }: Record<string, unknown>): Record<string, unknown> {
  const firsts = Object.fromEntries(Object.entries(lists).map(([key, values]) => [key, [values].flat()[0]]));
  const fits = (entry: object): boolean =>
    Object.entries(entry).every(([key, value]) => !(key in firsts) || isDeepStrictEqual(value, firsts[key]));
  return { ...[include].flat().map(Object).find(fits), ...firsts };
}

/** Reads `matrix.python[1]` and `matrix.flags || ''`. Undefined for any other expression, and for an unknown value. */
function evaluate(expression: string, known: object): unknown {
  for (const operand of expression.split('||').map((each) => each.trim())) {
    if (/^'[^']*'$/.test(operand)) return operand.slice(1, -1);
    const [, path, index] = /^((?:matrix|env)\.[\w.-]+)(?:\[(\d+)\])?$/.exec(operand) ?? [];
    if (!path) return undefined;
    const value = index ? Object(valueAt(known, path))[index] : valueAt(known, path);
    if (value !== undefined) return value;
  }
  return undefined;
}

function jobOf(name: string, given: z.infer<typeof job>, shared: Record<string, string>): CiJob {
  const env = { ...shared, ...given.env };
  const known = { matrix: firstCombination(given.strategy?.matrix ?? {}), env };
  // Any other expression stays, and keeps its step from being taken.
  const filled = (text: string): string =>
    text.replace(/\$\{\{(.*?)\}\}/g, (whole, expression: string) => String(evaluate(expression, known) ?? whole));
  const steps = given.steps.flatMap(({ run, env: own, if: condition, ...rest }) => {
    const folder = rest['working-directory'] ?? valueAt(given.defaults, 'run.working-directory');
    const exports = Object.entries(own).map(
      ([variable, value]) => `export ${variable}=${filled(value).includes('${{') ? value : quote([filled(value)])}`,
    );
    const lines = [
      ...exports,
      ...(typeof folder === 'string' ? [`cd ${quote([filled(folder)])}`] : []),
      filled(run ?? '').trim(),
    ];
    const isConditional = condition !== undefined && !USUALLY_TRUE.test(condition);
    return run ? { run: lines.length > 1 ? `(${lines.join('\n')}\n)` : lines.join(), isConditional } : [];
  });
  const values = Object.entries(env).map(([variable, value]) => [variable, filled(value)]);
  return {
    name,
    steps,
    variables: Object.fromEntries(values),
    images: Object.values(given.services).map(({ image }) => filled(image)),
  };
}

/** Leaves out the jobs that run only on Windows or macOS. */
export function githubJobs(path: string, document: unknown): CiJob[] {
  const { on = '', env = {}, jobs = {} } = workflow.safeParse(document).data ?? {};
  const isForPullRequests = JSON.stringify(on).includes('pull_request');
  return Object.entries(jobs).flatMap(([name, each]) =>
    each && !/^(windows|macos)/i.test(String(each['runs-on']))
      ? { ...jobOf(`"${name}" in ${path}`, each, env), isForPullRequests }
      : [],
  );
}
