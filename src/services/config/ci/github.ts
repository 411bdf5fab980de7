import { quote } from 'shell-quote';
import * as z from 'zod';
import { valueAt } from '../../source/tables.ts';
import { combinationsOf, evaluate, type Known } from './github-values.ts';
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

/** A condition that Hive cannot evaluate, and that holds for an ordinary run on Linux. */
const USUALLY_TRUE = /^\W*(always|success|!cancelled)\(\)\W*$|== *'(ubuntu|linux)|!= *'(windows|macos)|cache-hit *!=/i;

function holds(condition: string, known: Known): boolean {
  return Boolean(evaluate(condition.replace(/^\s*\$\{\{|\}\}\s*$/g, ''), known) ?? USUALLY_TRUE.test(condition));
}

/** Any other expression stays, and keeps its step from being taken. */
function fill(text: string, known: Known): string {
  return text.replace(/\$\{\{(.*?)\}\}/g, (whole, expression: string) => String(evaluate(expression, known) ?? whole));
}

function jobOf(name: string, given: z.infer<typeof job>, known: Known): CiJob {
  const filled = (text: string): string => fill(text, known);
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
    const isConditional = condition !== undefined && !holds(condition, known);
    return run ? { run: lines.length > 1 ? `(${lines.join('\n')}\n)` : lines.join(), isConditional } : [];
  });
  const values = Object.entries(known.env).map(([variable, value]) => [variable, filled(value)]);
  return {
    name,
    steps,
    variables: Object.fromEntries(values),
    images: Object.values(given.services).map(({ image }) => filled(image)),
  };
}

/** One for each combination of a job's matrix that does not run on Windows or macOS. */
export function githubJobs(path: string, document: unknown): CiJob[] {
  const { on = '', env = {}, jobs = {} } = workflow.safeParse(document).data ?? {};
  const isForPullRequests = JSON.stringify(on).includes('pull_request');
  return Object.entries(jobs).flatMap(([name, each]) => {
    if (!each) return [];
    const isComplete = each.strategy !== undefined && !JSON.stringify(each.strategy).includes('${{');
    return combinationsOf(each.strategy?.matrix ?? {})
      .map((matrix) => ({ matrix, env: { ...env, ...each.env }, isComplete }))
      .filter((known) => !/^(windows|macos)/i.test(fill(String(each['runs-on']), known)))
      .map((known) => ({ ...jobOf(`"${name}" in ${path}`, each, known), isForPullRequests }));
  });
}
