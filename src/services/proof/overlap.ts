import { availableParallelism } from 'node:os';
import { tryGit } from '../workspace/git.ts';
import type { Unrun } from './comparison.ts';

/** Their compilers use every core already, and each checkout would build everything for itself. */
const COMPILED = /(^|\/)(Cargo\.toml|go\.mod|pom\.xml|CMakeLists\.txt|[\w.-]+\.gradle(\.kts)?)$/;
const SERVER = String.raw`\.listen\(|\.bind\(\(|serve_forever|localhost|127\.0\.0\.1|0\.0\.0\.0|DATABASE_URL`;

/** Whether two runs of one proof may go side by side. The tests of one could reach the other's server and pass for that reason. */
export async function mayOverlap({ context, base, candidate }: Unrun): Promise<boolean> {
  if (availableParallelism() < 2 || [...candidate.tree.files].some((path) => COMPILED.test(path))) return false;
  const search = ['grep', '-qIE', SERVER, base.tree.commit, candidate.tree.commit, '--', ':!*.md', ':!*.rst'];
  return (await tryGit(context.root, search)).code === 1;
}
