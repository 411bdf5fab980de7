// Gives the action the keys of its two caches, or none where a cache may have been written by the change under test.
import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const { GITHUB_ACTION_PATH, GITHUB_API_URL, GITHUB_EVENT_NAME, GITHUB_OUTPUT, GITHUB_REF, GITHUB_REPOSITORY } =
  process.env;

function versionOfHive() {
  const hash = createHash('sha256').update(`${process.platform} ${process.arch} ${process.versions.modules}`);
  const sources = readdirSync(join(GITHUB_ACTION_PATH, 'src'), { recursive: true }).map((name) => join('src', name));
  for (const name of ['action.yml', 'package-lock.json', 'tsdown.config.ts', ...sources.sort()]) {
    const path = join(GITHUB_ACTION_PATH, name);
    if (statSync(path).isFile()) hash.update(`${name}\0`).update(readFileSync(path));
  }
  return hash.digest('hex').slice(0, 16);
}

/** A pull request's code can save a cache for its own later runs, and GitHub would prefer that to the base's. */
async function reasonToStartCold() {
  const query = new URLSearchParams({ key: 'hive-action-', ref: GITHUB_REF });
  const response = await fetch(`${GITHUB_API_URL}/repos/${GITHUB_REPOSITORY}/actions/caches?${query}`, {
    headers: { authorization: `Bearer ${process.env.GITHUB_TOKEN}` },
    signal: AbortSignal.timeout(15_000),
  });
  if (!response.ok) return `its caches could not be listed (${response.status}). Give the job "actions: read"`;
  return (await response.json()).total_count === 0 ? undefined : "this branch has a cache of its own under Hive's name";
}

const reason = GITHUB_EVENT_NAME === 'push' ? undefined : await reasonToStartCold().catch((error) => error.message);
if (reason) console.log(`::notice title=Hive::Hive starts without its caches: ${reason}.`);
else {
  const version = versionOfHive();
  appendFileSync(GITHUB_OUTPUT, `build=hive-action-build-${version}\nresults=hive-action-results-${version}-\n`);
}
