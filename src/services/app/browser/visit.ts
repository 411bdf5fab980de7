import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { firstLine } from '../../../base/text/clip.ts';
import { plain } from '../../../base/text/plain.ts';
import { messageOf } from '../../../core/errors.ts';
import { digestOf, storePicture } from './images.ts';
import type { Target, Visit, VisitRequest } from './protocol.ts';
import { Watch } from './watch.ts';

const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 800 } };
const MAX_HEIGHT = 6000;
const LIMITS_MS = { load: 60_000, action: 15_000 };

/** Runs in the page. Each side has a port of its own, which must not show as a difference. */
function hidePort(elements: { childNodes: Iterable<{ nodeValue: string | null }> }[], host: string): void {
  for (const node of elements.flatMap(({ childNodes }) => [...childNodes])) {
    if (node.nodeValue) node.nodeValue = node.nodeValue.replaceAll(host, 'localhost');
  }
}

async function runScript(file: string, page: Page): Promise<void> {
  const { default: script } = await import(pathToFileURL(file).href);
  if (typeof script !== 'function') throw new Error('Its default export must be a function of the page.');
  await script(page);
}

/** Returns the picture's name. A page that scrolls sideways is shown with all of its width. */
async function takePicture(page: Page, folder: string): Promise<string> {
  const clip = { x: 0, y: 0, width: 2 * SCREENS.desktop.width, height: MAX_HEIGHT };
  return storePicture(
    folder,
    await page.screenshot({ fullPage: true, clip, animations: 'disabled', timeout: LIMITS_MS.load }),
  );
}

function faultOf(what: string, error: unknown): string {
  return `${what}: ${firstLine(plain(messageOf(error)), 300)}`;
}

/** Says so if the application has sent the visitor to its sign-in form in place of the page `path`. */
async function turnedAway(page: Page, path: string, { origin, signIn }: VisitRequest): Promise<string | undefined> {
  const [asked, shown] = [new URL(path, origin), new URL(page.url())].map(({ pathname }) =>
    pathname.replace(/(.)\/$/, '$1'),
  );
  if (asked === shown || (await page.locator('[type=password]:visible').count()) === 0) return undefined;
  return `The application asks for a password at ${shown}, ${signIn ? 'although "app.signIn" ran' : 'and there is no "app.signIn"'}.`;
}

async function linksIn(page: Page, origin: string): Promise<string[]> {
  const addresses = await page
    .locator('a[href]')
    .evaluateAll((all: { href: unknown }[]) => all.map(({ href }) => String(href)));
  return addresses.filter((address) => address.startsWith(`${origin}/`)).map((address) => new URL(address).pathname);
}

async function visit(page: Page, watch: Watch, request: VisitRequest, target: Target, folder: string): Promise<Visit> {
  const { origin, signIn } = request;
  const { host } = new URL(origin);
  const seen: Omit<Visit, 'faults' | 'failedRequests' | 'at'> = { status: null, text: '', desktop: null, phone: null };

  async function look(): Promise<void> {
    await watch.empty();
    await page.setViewportSize(SCREENS.desktop);
    seen.status = (await page.goto(target.path))?.status() ?? null;
    await watch.settle();
    if (target.script) {
      await runScript(target.script, page).catch((error: unknown) => {
        seen.obstacle = faultOf('Its steps failed', error);
        watch.faults.add(seen.obstacle);
      });
      await watch.settle();
    } else {
      seen.obstacle = await turnedAway(page, target.path, request);
      // A sign-in script seldom notices that it was turned away.
      if (seen.obstacle && signIn) watch.faults.add(seen.obstacle);
    }
    if (target.withLinks) seen.links = await linksIn(page, origin);
    await page.getByText(host).evaluateAll(hidePort, host);
    seen.text = digestOf((await page.locator('html').allInnerTexts()).join());
    if (!target.withPictures) return;
    seen.desktop = await takePicture(page, folder);
    await page.setViewportSize(SCREENS.phone);
    seen.phone = await takePicture(page, folder);
  }

  // A script of the page that never ends would keep Playwright waiting for ever.
  const timer = setTimeout(() => void page.close(), 2 * LIMITS_MS.load);
  await look().catch((error: unknown) => watch.faults.add(faultOf('It could not be shown', error)));
  clearTimeout(timer);
  return { ...seen, faults: [...watch.faults], failedRequests: [...watch.failedRequests], at: Date.now() };
}

/**
 * Opens one page after the other. Tabs of one session share a window, and a picture comes out garbled if another tab
 * changes its size meanwhile.
 */
export async function visitAll(browser: Browser, request: VisitRequest, folder: string): Promise<Visit[]> {
  const { origin, signIn, targets } = request;
  const session = await browser.newContext({ baseURL: origin, viewport: SCREENS.desktop, reducedMotion: 'reduce' });
  session.setDefaultTimeout(LIMITS_MS.action);
  session.setDefaultNavigationTimeout(LIMITS_MS.load);
  const openTab = (): Promise<[Page, Watch]> => session.newPage().then((page) => [page, new Watch(page, origin)]);
  let [page, watch] = await openTab();
  // A sign-in that fails counts against every page.
  const trouble: string[] = [];
  if (signIn) {
    await runScript(signIn, page).catch((error: unknown) => trouble.push(faultOf('The sign-in failed', error)));
    await watch.settle();
  }
  const withoutOrigin = (texts: string[]): string[] => texts.map((text) => text.replaceAll(origin, ''));
  const visits: Visit[] = [];
  for (const target of targets) {
    if (page.isClosed()) [page, watch] = await openTab();
    const seen = await visit(page, watch, request, target, folder);
    const [obstacle] = withoutOrigin([...trouble, seen.obstacle ?? []].flat());
    visits.push({ ...seen, obstacle, faults: withoutOrigin([...trouble, ...seen.faults]) });
  }
  await session.close();
  return visits;
}
