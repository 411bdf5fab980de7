import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, Request } from 'playwright-core';
import { firstLine } from '../../../base/text/clip.ts';

const QUIET_MS = 300;
const MAX_SETTLING_MS = 5000;

/** What has gone wrong in a tab since it was last emptied, and whether it is at rest. */
export class Watch {
  readonly faults = new Set<string>();
  readonly failedRequests = new Set<string>();
  readonly #underWay = new Set<Request>();
  readonly #page: Page;
  readonly #origin: string;
  #lastActive = 0;

  constructor(page: Page, origin: string) {
    this.#page = page;
    this.#origin = origin;
    const end = (request: Request): void => {
      this.#underWay.delete(request);
      this.#lastActive = Date.now();
    };
    page.on('request', (request) => this.#underWay.add(request));
    page.on('requestfinished', end).on('requestfailed', end);
    page.on('requestfailed', (request) => this.#failed(request, request.failure()?.errorText ?? 'failed'));
    page.on(
      'response',
      (response) => response.status() >= 400 && this.#failed(response.request(), `${response.status()}`),
    );
    page.on('pageerror', ({ name, message }) => this.faults.add(`${name || 'Uncaught'}: ${firstLine(message, 300)}`));
  }

  /** Leaves the last page, so that nothing of it counts against the next. */
  async empty(): Promise<void> {
    await this.#page.goto('about:blank');
    for (const set of [this.faults, this.failedRequests, this.#underWay]) set.clear();
  }

  /** A page that polls is never at rest, and is taken as it is. */
  async settle(): Promise<void> {
    const start = Date.now();
    const isQuiet = (): boolean =>
      this.#underWay.size === 0 && Date.now() - Math.max(start, this.#lastActive) > QUIET_MS;
    while (!isQuiet() && Date.now() - start < MAX_SETTLING_MS) await sleep(25);
  }

  #failed(request: Request, how: string): void {
    const url = new URL(request.url());
    const isPage = request.isNavigationRequest() && request.frame() === this.#page.mainFrame();
    if (isPage || url.pathname === '/favicon.ico' || how === 'net::ERR_ABORTED') return;
    const isOwn = url.origin === this.#origin;
    const list = isOwn && request.resourceType() === 'script' ? this.faults : this.failedRequests;
    list.add(`${request.method()} ${isOwn ? '' : url.origin}${url.pathname}: ${how}`);
  }
}
