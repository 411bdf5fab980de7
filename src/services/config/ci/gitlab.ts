import * as z from 'zod';
import type { CiJob } from './job.ts';

const commands = z.unknown().transform((value) => [value].flat(10).filter((each) => typeof each === 'string'));
const image = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]);
const value = z.union([z.object({ value: z.coerce.string() }).transform((each) => each.value), z.coerce.string()]);
const job = z.object({
  before_script: commands.optional(),
  script: commands.optional(),
  variables: z.record(z.string(), value).catch({}),
  services: z.array(image).optional().catch(undefined),
  extends: commands.optional(),
});
type Job = z.infer<typeof job>;

const MOST_PARENTS = 10;

export function gitlabJobs(path: string, document: unknown): CiJob[] {
  const entries = z.record(z.string(), job.optional().catch(undefined)).safeParse(document).data ?? {};
  const inherit = (parent: Job, child: Job): Job => ({
    ...parent,
    ...child,
    variables: { ...parent.variables, ...child.variables },
  });
  function lineOf(name: string, depth = 0): Job[] {
    const own = depth < MOST_PARENTS ? entries[name] : undefined;
    return own ? [...(own.extends ?? []).flatMap((parent) => lineOf(parent, depth + 1)), own] : [];
  }
  const shared = job.safeParse(document).data ?? { variables: {} };
  return Object.keys(entries).flatMap((name) => {
    const {
      before_script = [],
      script,
      variables,
      services = [],
    } = [...lineOf('default'), ...lineOf(name)].reduce(inherit, shared);
    const steps = [...before_script, ...(script ?? [])].map((run) => ({ run: run.trim() }));
    return script && !name.startsWith('.') ? { name: `"${name}" in ${path}`, steps, variables, images: services } : [];
  });
}
