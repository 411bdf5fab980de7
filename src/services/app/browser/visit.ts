import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContext, Page, Request } from 'playwright-core';
import { firstLine } from '../../../base/text/clip.ts';
import { plain } from '../../../base/text/plain.ts';
import { messageOf } from '../../../core/errors.ts';
import { digestOf, storePicture } from './images.ts';
import type { Target, Visit, VisitRequest } from './protocol.ts';

const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 800 } };
const MAX_HEIGHT = 6000;
const PAGES_AT_ONCE = 3;
const LIMITS_MS = { load: 60_000, action: 15_000, settle: 5000 };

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
async function takePicture(page: Page, screen: keyof typeof SCREENS, folder: string): Promise<string> {
  await page.setViewportSize(SCREENS[screen]);
  const clip = { x: 0, y: 0, width: 2 * SCREENS.desktop.width, height: MAX_HEIGHT };
  return storePicture(
    folder,
    await page.screenshot({ fullPage: true, clip, animations: 'disabled', timeout: LIMITS_MS.load }),
  );
}

function listen(page: Page, origin: string): { faults: Set<string>; failedRequests: Set<string> } {
  const [faults, failedRequests] = [new Set<string>(), new Set<string>()];
  function failed(request: Request, how: string): void {
    const url = new URL(request.url());
    const isPage = request.isNavigationRequest() && request.frame() === page.mainFrame();
    if (isPage || url.pathname === '/favicon.ico' || how === 'net::ERR_ABORTED') return;
    const isOwn = url.origin === origin;
    (isOwn && request.resourceType() === 'script' ? faults : failedRequests).add(
      `${request.method()} ${isOwn ? '' : url.origin}${url.pathname}: ${how}`,
    );
  }
  page.on('pageerror', ({ name, message }) => faults.add(`${name || 'Uncaught'}: ${firstLine(message, 300)}`));
  page.on('requestfailed', (request) => failed(request, request.failure()?.errorText ?? 'failed'));
  page.on('response', (response) => response.status() >= 400 && failed(response.request(), String(response.status())));
  return { faults, failedRequests };
}

async function visit(session: BrowserContext, origin: string, target: Target, folder: string): Promise<Visit> {
  const page = await session.newPage();
  const { faults, failedRequests } = listen(page, origin);
  const seen: Omit<Visit, 'faults' | 'failedRequests'> = { status: null, text: '', desktop: null, phone: null };
  const note = (what: string) => (error: unknown) =>
    void faults.add(`${what}: ${firstLine(plain(messageOf(error)), 300)}`);
  // A page that polls is never idle, and is taken as it is.
  const settle = (): Promise<unknown> =>
    Promise.allSettled([page.waitForLoadState('networkidle', { timeout: LIMITS_MS.settle })]);

  async function look(): Promise<void> {
    seen.status = (await page.goto(target.path, { timeout: LIMITS_MS.load }))?.status() ?? null;
    await settle();
    if (target.script) await runScript(target.script, page).then(settle, note('Its steps failed'));
    const { host } = new URL(origin);
    await page.getByText(host).evaluateAll(hidePort, host);
    seen.text = digestOf((await page.locator('html').allInnerTexts()).join());
    if (!target.withPictures) return;
    seen.desktop = await takePicture(page, 'desktop', folder);
    seen.phone = await takePicture(page, 'phone', folder);
  }

  // A script of the page that never ends would keep Playwright waiting for ever.
  const timer = setTimeout(() => void page.close(), 3 * LIMITS_MS.load);
  await look().catch(note('It could not be shown'));
  clearTimeout(timer);
  const own = (texts: Set<string>): string[] => [...texts].map((text) => text.replaceAll(origin, ''));
  const result = { ...seen, faults: own(faults), failedRequests: own(failedRequests) };
  await page.close();
  return result;
}

/** Returns what went wrong, which then counts against every page. */
async function signIn(session: BrowserContext, script: string): Promise<string[]> {
  const page = await session.newPage();
  try {
    await runScript(script, page);
    return [];
  } catch (error) {
    return [
      `The sign-in failed: ${firstLine(plain(messageOf(error)), 300).replace(/(localhost|127\.0\.0\.1):\d+/g, 'localhost')}`,
    ];
  } finally {
    await page.close();
  }
}

export async function visitAll(browser: Browser, request: VisitRequest, folder: string): Promise<Visit[]> {
  const { origin, targets } = request;
  const session = await browser.newContext({ baseURL: origin, viewport: SCREENS.desktop, reducedMotion: 'reduce' });
  session.setDefaultTimeout(LIMITS_MS.action);
  session.setDefaultNavigationTimeout(LIMITS_MS.load);
  const trouble = request.signIn ? await signIn(session, request.signIn) : [];
  const visits = new Map<Target, Visit>();
  async function work(queue: Target[]): Promise<void> {
    for (let next = queue.shift(); next; next = queue.shift())
      visits.set(next, await visit(session, origin, next, folder));
  }
  const plainPages = targets.filter(({ script }) => !script);
  await Promise.all(Array.from({ length: PAGES_AT_ONCE }, () => work(plainPages)));
  // Steps may change the data, so they come last and in their order.
  await work(targets.filter(({ script }) => script));
  await session.close();
  return targets
    .flatMap((target) => visits.get(target) ?? [])
    .map((one) => ({ ...one, faults: [...trouble, ...one.faults] }));
}
