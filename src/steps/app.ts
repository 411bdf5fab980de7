// The application as a part of the tester's work.

import picomatch from 'picomatch';
import { stringify } from 'yaml';
import { digest } from '../base/text/digest.ts';
import type { Setback, StepOutcome, StepRequest } from '../core/engine.ts';
import { mapPassed, type Passed, passed, type Rejected } from '../core/outcome.ts';
import { isShownInPages, picturesIn } from '../core/pages.ts';
import type { Evidence } from '../core/schemas/evidence.ts';
import { detectApp } from '../services/app/detect.ts';
import { keepPictures } from '../services/app/pictures.ts';
import type { AppSettings } from '../services/app/settings.ts';
import type { AppChange, SeenApp } from '../services/app/try.ts';
import { statesOf } from '../services/checkouts/products.ts';
import { isMigration } from '../services/source/migration.ts';
import { openTree } from '../services/source/tree.ts';
import { fields, git } from '../services/workspace/git.ts';
import { treeOf } from '../services/workspace/repository.ts';
import type { StepContext } from './context.ts';
import type { Recheck } from './merge-request.ts';
import { recheck } from './recheck.ts';
import { faultOf, type Step } from './step.ts';
import { test } from './test.ts';

const ANY_APP: AppSettings = { start: 'a command that listens on $HIVE_PORT', pages: ['/'] };

async function filesThatCount(
  root: string,
  { base, commit }: AppChange,
  { files = [] }: Evidence,
  globs?: string[],
): Promise<string[]> {
  const changed = fields(await git(root, ['diff-tree', '-r', '--name-only', '-z', base, commit]));
  if (globs) return changed.filter((path) => picomatch.isMatch(path, globs, { dot: true }));
  const aside = new Set(files.filter(({ role }) => role === 'test' || role === 'docs').map(({ path }) => path));
  return changed.filter((path) => !aside.has(path));
}

async function withoutApp(root: string, commit: string, files: string[]): Promise<SeenApp> {
  const [first, ...others] = files.filter((path) => isShownInPages(path) || isMigration(path));
  if (!first) return { notChecked: [] };
  const app = (await detectApp(await openTree(root, commit))) ?? ANY_APP;
  const lines = stringify({ app }, { collectionStyle: 'block', lineWidth: 0 }).trimEnd();
  const names = others.length > 0 ? `${first} and ${others.length} more` : first;
  return {
    notChecked: [`No application was seen running with ${names}. To have that done, add to hive.yaml:\n${lines}`],
  };
}

/** An application that came up says nothing of a migration that did not run, or that met no rows. */
function untriedMigrations({ seed, upgrade }: AppSettings, files: string[]): string[] {
  if (!files.some(isMigration)) return [];
  if (!upgrade) return ['The migrations were not seen to run. Name their command as "app.upgrade" in hive.yaml.'];
  return !seed || seed === upgrade
    ? ['The migrations ran on no sample data. Let "app.seed" in hive.yaml add some rows.']
    : [];
}

async function lookAtApp(
  step: Step<StepContext>,
  app: AppSettings,
  change: AppChange,
  isFresh: boolean,
): Promise<Passed<SeenApp> | Rejected> {
  const { repository, config } = step.context;
  const cache = isFresh ? new Map() : step.context.cache;
  const { root } = repository;
  const trees = await Promise.all([treeOf(root, change.base), treeOf(root, change.commit)]);
  const inputs = [trees, change.pages, app, config.services, config.setup, statesOf(root, config.copy)];
  const key = `app/seen/${digest([...inputs, new Date().toDateString()])}`;
  const known = cache.get(key) as SeenApp | undefined;
  if (known && keepPictures(repository, picturesIn(known.pages))) return passed(known);
  const { tryApp } = await import('../services/app/try.ts');
  const outcome = await step.timed('the application', () => tryApp({ ...step.appContext, cache }, app, change));
  // What was not seen may be seen the next time.
  if (outcome.outcome === 'passed' && outcome.value.notChecked.length === 0) cache.set(key, outcome.value);
  return outcome;
}

/** Adds to a change's proof what its running application shows. */
async function addApp(
  step: Step<StepContext>,
  change: AppChange,
  evidence: Evidence,
  isFresh = false,
): Promise<Passed<Evidence> | Setback> {
  const { repository, config, secrets } = step.context;
  const files = await filesThatCount(repository.root, change, evidence, config.app?.paths);
  if (files.length === 0) return passed(evidence);
  const outcome = config.app
    ? await lookAtApp(step, config.app, change, isFresh).catch((error: unknown) => {
        step.signal.throwIfAborted();
        return faultOf(error);
      })
    : passed(await withoutApp(repository.root, change.commit, files));
  return secrets.hideIn(
    mapPassed(outcome, ({ pages, notChecked }) => ({
      ...evidence,
      pages,
      notChecked: [
        ...evidence.notChecked,
        ...notChecked,
        ...(pages && config.app ? untriedMigrations(config.app, files) : []),
      ],
    })),
  );
}

/** The tester: the checks, and once they pass the application. */
export async function testWithApp(step: Step, request: StepRequest): Promise<StepOutcome<'test'>> {
  const tested = await test(step, request);
  const { check, config } = step.context.spec;
  if (tested.outcome !== 'passed' || (check?.isQuick && config.app)) return tested;
  const outcome = await addApp(step, request.facts.work, tested.value.evidence, check?.isFresh);
  return outcome.outcome === 'passed' ? { ...tested, value: { ...tested.value, evidence: outcome.value } } : outcome;
}

/** `recheck` for a merged tree, in a step of its own. Two migrations that each work may fail together. */
export async function recheckWithApp(step: Step<StepContext>, what: Recheck): Promise<Passed<Evidence> | Setback> {
  try {
    const outcome = await recheck(step, what);
    if (outcome.outcome !== 'passed' || !step.context.config.app) return outcome;
    return await addApp(step, { base: what.base, commit: what.candidate }, outcome.value);
  } finally {
    step.close();
  }
}
