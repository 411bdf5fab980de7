import { UsageError } from '../../core/errors.ts';
import { type GlobalOptions, isInteractive, tell } from './terminal.ts';

/** Where `work` is refused for want of trust, a yes on the terminal gives it, and `work` starts again. */
export async function askingForTrust<Result>(options: GlobalOptions, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!isInteractive(options)) throw error;
    const { describeGrants, trust, UntrustedError } = await import('../../operations/trust.ts');
    if (!(error instanceof UntrustedError)) throw error;
    const { confirm } = await import('@clack/prompts');
    tell(`This repository wants to:\n${describeGrants(error.grants)}`);
    const answer = await confirm({ message: 'Do you trust it?', initialValue: false });
    if (answer !== true) throw new UsageError('Nothing was run. If you change your mind, run "hive trust".');
    trust(error.root, error.grants);
    return askingForTrust(options, work);
  }
}
