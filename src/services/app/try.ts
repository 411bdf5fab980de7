// Starts the application on the base and on the candidate, and says what no longer works.

import { firstLine } from '../../base/text/clip.ts';
import { digest } from '../../base/text/digest.ts';
import { SetupError } from '../../core/errors.ts';
import { type Passed, passed, type Rejected, rejected } from '../../core/outcome.ts';
import { nameOfPage } from '../../core/pages.ts';
import type { Page } from '../../core/schemas/pages.ts';
import { allOnceSettled } from '../../core/settled.ts';
import type { AppContext } from './context.ts';
import { comparePages, type SeenPage, visitBase } from './pages.ts';
import { trimPictures } from './pictures.ts';
import { type Seed, seedOf } from './seed.ts';
import type { AppSettings } from './settings.ts';
import { Side, type WantedPage } from './side.ts';
import { AppOnDemand } from './start.ts';
import { findBrowser, openViewer, type Viewer } from './viewer.ts';

const NO_BROWSER =
  'No Chrome or Chromium was found, so the pages were only fetched. Their looks, scripts, sign-in and steps were not seen.';

export interface AppChange {
  base: string;
  commit: string;
  /** Further pages that the executor named. */
  pages?: string[];
}

export interface SeenApp {
  pages?: Page[];
  notChecked: string[];
}

export function pagesOf({ pages = ['/'] }: AppSettings, extra: string[] = []): WantedPage[] {
  const own = pages.map((page): WantedPage => (typeof page === 'string' ? { path: page } : page));
  return [...own, ...extra.filter((path) => !pages.includes(path)).map((path) => ({ path, isExtra: true as const }))];
}

/** A failure that may be one commit's fault is a result here. */
export function orTrouble<Value>(work: Promise<Value>): Promise<Value | SetupError> {
  return work.catch((error: unknown) => (error instanceof SetupError ? error : Promise.reject(error)));
}

/** The first line says what failed, and the last one usually why. */
function inShort({ message }: SetupError): string {
  const [first = '', ...rest] = message.split('\n');
  return `${first} ${firstLine(rest.findLast((line) => /(Error|ERROR|Exception)\b|\berror:/.test(line)) ?? rest.at(-1) ?? '', 200)}`.trim();
}

function unknownIn(pages: Page[]): string[] {
  const named = (some: Page[], sentence: string): string[] =>
    some.length > 0 ? [`${sentence}: ${some.map(nameOfPage).join(', ')}`] : [];
  const fails = ({ status, changed }: Page): boolean => (status === null || status >= 400) && changed !== true;
  const varies = (page: Page): boolean => page.changed === null && page.statusBefore !== null && !fails(page);
  const obstacles = [...new Set(pages.flatMap(({ obstacle }) => obstacle ?? []))];
  return [
    ...obstacles.map(
      (why) =>
        `${named(
          pages.filter(({ obstacle }) => obstacle === why),
          'These pages were not reached',
        )}. ${why}`,
    ),
    ...named(pages.filter(fails), 'These pages give an error, and did not work before either'),
    ...named(
      pages.filter(varies),
      'These pages differ from themselves, as with a clock, so only their pictures can show a change',
    ),
  ];
}

function refusalOf(broken: SeenPage[], output: string): Rejected {
  const findings = broken.map((page) => ({ message: `The page ${nameOfPage(page)}: ${page.regressions.join('\n')}` }));
  const log = broken.some(({ status }) => status === null || status >= 500) && output;
  const message = `Pages that worked before no longer do: ${broken.map(nameOfPage).join(', ')}`;
  return rejected('check_failed', message, [
    ...findings,
    ...(log ? [{ message: `The application printed:\n${log}` }] : []),
  ]);
}

/** The candidate did not come up. That is its fault only if the base does, in the very same way. */
async function blameStart(
  context: AppContext,
  base: string,
  seed: Seed,
  trouble: SetupError,
): Promise<Passed<SeenApp> | Rejected> {
  const app = new AppOnDemand(context, base, { seed, upgrades: true });
  const onBase = await orTrouble(app.get()).finally(() => app.stop());
  if (onBase instanceof SetupError)
    return passed({
      notChecked: [
        `The application was not seen running, and does not come up on the base either. ${inShort(trouble)}`,
      ],
    });
  const message = `The application no longer comes up on the base's data. ${inShort(trouble)}`;
  return rejected('check_failed', message, [{ message: trouble.message }]);
}

async function compareSides(
  context: AppContext,
  viewer: Viewer,
  change: AppChange & { wanted: WantedPage[]; browser?: string },
): Promise<Passed<SeenApp> | Rejected> {
  const { base, commit, wanted, browser } = change;
  const ofBase = await orTrouble(seedOf(context, base));
  // A change that mends the seed is looked at on its own data.
  const seed = ofBase instanceof SetupError ? await orTrouble(seedOf(context, commit)) : ofBase;
  if (seed instanceof SetupError)
    return passed({ notChecked: [`The application was not seen running. ${inShort(seed)}`] });

  // Scripts run outside the sandbox, so with one only the base's count.
  const scripts = (...commits: string[]): string[] => (context.settings.sandbox ? [base] : commits);
  const old = new Side(
    context,
    viewer,
    new AppOnDemand(context, base, { seed, upgrades: false }),
    scripts(base, commit),
  );
  const app = new AppOnDemand(context, commit, { seed, upgrades: seed === ofBase });
  const candidate = new Side(context, viewer, app, scripts(commit, base));
  try {
    const [before = [], after = []] = await allOnceSettled([
      ofBase instanceof SetupError
        ? Promise.resolve(ofBase)
        : orTrouble(visitBase(context, old, wanted, digest([seed.id, browser]))),
      orTrouble(candidate.visit(wanted, { withPictures: true })),
    ]);
    if (after instanceof SetupError) return await blameStart(context, base, seed, after);
    const hasBase = !(before instanceof SetupError);
    const first = { before: hasBase ? before : [], after };
    const seen = await comparePages(viewer, wanted, first, { base: hasBase ? old : undefined, candidate });
    const broken = seen.filter(({ regressions }) => regressions.length > 0);
    if (broken.length > 0) return refusalOf(broken, (await app.get()).output());
    const pages = seen.map(({ regressions, ...page }) => page);
    const alone = hasBase
      ? []
      : [`The application does not run on the base, so its pages were compared with nothing. ${inShort(before)}`];
    return passed({ pages, notChecked: [...alone, ...unknownIn(pages), ...(browser ? [] : [NO_BROWSER])] });
  } finally {
    await allOnceSettled([old.app.stop(), app.stop()]);
  }
}

export async function tryApp(
  context: AppContext,
  app: AppSettings,
  change: AppChange,
): Promise<Passed<SeenApp> | Rejected> {
  const browser = findBrowser(app.browser);
  const viewer = openViewer(context, browser);
  try {
    return await compareSides(context, viewer, { ...change, wanted: pagesOf(app, change.pages), browser });
  } finally {
    await viewer.close();
    trimPictures(context.repository);
  }
}
