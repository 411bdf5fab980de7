import { openProject } from '../../../operations/project.ts';
import { describeGrants, trustRepository } from '../../../operations/trust.ts';
import { type GlobalOptions, lines, present } from '../terminal.ts';

export async function trust(ref: string | undefined, options: GlobalOptions): Promise<number> {
  present(options, await trustRepository(await openProject(options.C ?? '.'), ref), ({ root, grants }) =>
    lines(
      `Trusted ${root}. Hive's hook may run its setup and its checks.`,
      grants.length > 0 && `Its settings may also:\n${describeGrants(grants)}`,
    ),
  );
  return 0;
}
