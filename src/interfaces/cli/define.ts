import { type Command, InvalidArgumentError } from 'commander';
import { askingForTrust } from './ask-trust.ts';

/**
 * Loads a command's code only when it is chosen, and calls it with the arguments and then all options.
 * What it returns is the exit code.
 */
export function lazily(command: Command, load: () => Promise<(...args: never[]) => Promise<number>>): void {
  command.action(async () => {
    const handler = await load();
    const options = command.optsWithGlobals();
    process.exitCode = await askingForTrust(options, () =>
      handler(...([...command.processedArgs, options] as never[])),
    );
  });
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (!/^\d{1,9}$/.test(value) || Number(value) < least)
      throw new InvalidArgumentError(`It must be a whole number from ${least} up.`);
    return Number(value);
  };
}

/** For an option that may be repeated, or given a list with commas. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}

/** For an option that may be repeated, and whose values may hold commas. */
export function repeat(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const PROVE = 'demand a test that fails before the change and passes after it';
export const STRICT = 'refuse gaps: changed lines that the tests do not hold';
export const NO_STRICT = 'only name the gaps, whatever hive.yaml says';
export const APPROVE = 'accept the change to this test file or setting of the checks; may be repeated';
