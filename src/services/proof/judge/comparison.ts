import type { Classification } from '../classify.ts';
import type { Experiment, Observation } from '../experiment.ts';
import type { Policy } from '../policy.ts';
import type { Survey } from '../survey/survey.ts';

/** A change whose base has been observed. */
export interface Case extends Classification {
  survey: Survey;
  policy: Policy;
  /** A new project's base has no runs. */
  base: Observation;
}

/** A change whose candidate is green. */
export interface Comparison extends Case {
  candidate: Observation;
  /** The keys of the failed tests that do not count against the change. */
  excused: ReadonlySet<string>;
  /** Whether runs of the new code have to go on after failed tests. */
  goesOn: boolean;
}

export const NOT_RUN: Observation = { runs: [] };

/** It goes on after failures, so that all of the base's tests are seen. */
export const BASE_RUN: Experiment = { what: 'the base', side: 'base', goesOn: true, trace: [] };
