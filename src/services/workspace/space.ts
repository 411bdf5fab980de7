import { statfsSync } from 'node:fs';
import { EnvironmentError } from '../../core/errors.ts';
import type { Repository } from './repository.ts';

const MIN_FREE_BYTES = 1_000_000;

/** Throws where a full disk may be why a step broke. The step then stays unrecorded, so that resuming does it again. */
export function requireSpace({ gitFolder, poolFolder }: Repository): void {
  for (const folder of [gitFolder, poolFolder]) {
    const { bavail, bsize, blocks } = statfsSync(folder);
    if (blocks > 0 && bavail * bsize < MIN_FREE_BYTES) {
      throw new EnvironmentError(
        `The disk of ${folder} is full. Make room, then go on with "hive resume" or "hive loop".`,
      );
    }
  }
}
