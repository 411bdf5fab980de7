import { whyNotConfinable } from '../base/process/confine/index.ts';
import { SetupError } from '../core/errors.ts';
import type { Behaviour, Probe } from '../core/schemas/behaviour.ts';
import { seedOf } from '../services/app/seed.ts';
import { withFreshServices } from '../services/app/services.ts';
import { withApp } from '../services/app/start.ts';
import { portsOf, withServiceVariables } from '../services/app/variables.ts';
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

/** The application runs on the base's sample data, and the services alone on empty data. */
function surroundingsOf(step: Step<StepContext>, base: string): ProbeContext['surround'] {
  const { config } = step.context;
  return async ({ run, files = [] }, { directory, commit, variables }, use) => {
    const given = withServiceVariables(config, directory, variables);
    const place = { directory, env: { ...step.envIn(directory), ...given } };
    const ports = portsOf(config, given).services;
    const wantsApp =
      config.app && [run, ...files.map(({ content }) => content)].some((text) => text.includes('HIVE_APP_URL'));
    if (!wantsApp) return withFreshServices(step.appContext, place, () => use(given, ports));
    const start = { seed: await seedOf(step.appContext, base), upgrades: commit !== base };
    return withApp(step.appContext, place, start, ({ origin, port }) =>
      use({ ...given, HIVE_APP_URL: origin }, [...ports, port]),
    );
  };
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
    timeMs: durationMs(config.limits.probeTime),
    keptCharacters: KEPT_CHARACTERS,
    ...options,
    confine,
    sandbox: confine === false ? await step.sandbox() : undefined,
    signal: step.signal,
    hideSecrets: (text) => secrets.hide(text),
    activity: (text) => step.activity(text),
    withCheckout: (commit, use) => step.withBareCheckout(commit, use),
    surround: surroundingsOf(step, change.base),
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
