import type { ConfineSettings } from '../../base/process/confine/settings.ts';
import type { Confine } from '../../base/process/sandbox.ts';
import type { Probe } from '../../core/schemas/behaviour.ts';
import type { Checkout } from '../workspace/checkout.ts';

/** What probes need from the rest of Hive. */
export interface ProbeContext {
  /** The user's checkout. */
  root: string;
  /** Where in each checkout the command starts; empty for its root. */
  folder: string;
  scratch: string;
  confine: ConfineSettings | undefined;
  /** The user's `sandbox`, for commands that `confine` leaves free. */
  sandbox: Confine | undefined;
  /** For one run on one side. */
  timeMs: number;
  /** How much of each output the result keeps. Outputs are compared whole. */
  keptCharacters: number;
  signal: AbortSignal;
  hideSecrets(text: string): string;
  activity(text: string): void;
  /** Runs the services, and the application if the probe asks for it, beside one run of a probe. */
  surround<Result>(
    probe: Probe,
    where: { directory: string; commit: string; variables: Record<string, string> },
    use: (variables: Record<string, string>, ports: number[]) => Promise<Result>,
  ): Promise<Result>;
  /** Lends a prepared checkout that no agent has touched. Throws `SetupError` where `setup` fails. */
  withCheckout<Result>(commit: string, use: (checkout: Checkout) => Promise<Result>): Promise<Result>;
}
