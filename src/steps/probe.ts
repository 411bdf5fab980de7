import { whyNotConfinable } from '../base/process/confine/index.ts';
import { SetupError } from '../core/errors.ts';
import type { Behaviour, Probe } from '../core/schemas/behaviour.ts';
import { DEFAULTS } from '../services/config/schema.ts';
import { durationMs } from '../services/config/values.ts';
import { runProbes } from '../services/probes/compare.ts';
import type { ProbeContext } from '../services/probes/context.ts';
import type { StepContext } from './context.ts';
import type { Step } from './step.ts';

/** For a model's context, and for a receipt. */
const KEPT_CHARACTERS = 6000;

interface Change {
  base: string;
  commit: string;
}

export type ProbeOptions = Partial<Pick<ProbeContext, 'folder' | 'confine' | 'timeMs' | 'keptCharacters'>>;

/** A run that an older Hive stored has neither limit. */
export function probeLimits({ config }: StepContext): { probeRounds: number; probeTime: string } {
  return { ...DEFAULTS.limits, ...config.limits };
}

/** Throws `EnvironmentError` where `setup` fails, or the probes must be confined and cannot be. */
export async function probe(
  step: Step<StepContext>,
  change: Change,
  probes: Probe[],
  options: ProbeOptions = {},
): Promise<Behaviour[]> {
  const { repository, config, secrets } = step.context;
  const confine = options.confine ?? config.confine;
  const context: ProbeContext = {
    root: repository.root,
    folder: '',
    scratch: step.scratch,
    timeMs: durationMs(probeLimits(step.context).probeTime),
    keptCharacters: KEPT_CHARACTERS,
    ...options,
    confine,
    sandbox: confine === false ? await step.sandbox() : undefined,
    signal: step.signal,
    hideSecrets: (text) => secrets.hide(text),
    activity: (text) => step.activity(text),
    withCheckout: (commit, use) => step.withCleanCheckout(commit, use),
  };
  return step.timed('probes', () => runProbes(context, change, probes));
}

/** For probes that a model wrote. Where none can run, `notProbed` says why. */
export async function tryProbes(
  step: Step<StepContext>,
  change: Change,
  probes: Probe[],
): Promise<{ behaviour: Behaviour[]; notProbed?: string }> {
  if (probes.length === 0) return { behaviour: [] };
  const obstacle = step.context.config.confine === false ? undefined : await whyNotConfinable();
  try {
    if (!obstacle) return { behaviour: await probe(step, change, probes) };
    return { behaviour: [], notProbed: `The reviewer's probes did not run. ${obstacle}` };
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return { behaviour: [], notProbed: `The reviewer's probes did not run. ${error.message}` };
  }
}
