import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import which from 'which';
import { bareEnvironment } from '../../../support/environment.ts';
import { hostEnvironment } from '../../../support/host.ts';

export const PHONE = { viewport: { width: 375, height: 700 } };

export const button = (place, name) => place.getByRole('button', { name, exact: true });
export const press = (place, name) => button(place, name).click();
export const follow = (place, name) => place.getByRole('link', { name }).first().click();
export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const dialog = (page, name) => page.getByRole('dialog', { name, exact: true });
export const status = (page, name) => page.locator('.page-head .status', { hasText: name }).waitFor();
export const shows = (place, text) => place.getByText(text).first().waitFor();
export const eventually = (read) => expect.poll(read, { timeout: 60_000 });

/** The tests of one file share a browser. */
let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

/** A page in the machine's Chromium, with a new profile. The test fails if it throws, or breaks its own policy. */
export async function openPage(url, options = {}) {
  launched ??= chromium.launch({
    executablePath: which.sync('chromium', { path: hostEnvironment.PATH }),
    env: bareEnvironment(mkdtempSync(join(tmpdir(), 'browser-')), hostEnvironment.PATH),
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const page = await (await launched).newPage(options);
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => /Content Security Policy/i.test(message.text()) && complaints.push(message.text()));
  page.on(
    'request',
    (request) => new URL(request.url()).origin !== new URL(url).origin && complaints.push(request.url()),
  );
  page.setDefaultTimeout(60_000);
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Keeps the page from learning of changes, as happens for a moment after each. Returns what ends that. */
export async function holdUpdates(page) {
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/api/v1/**', async (route) => {
    if (route.request().method() === 'GET') await released;
    await route.continue();
  });
  return release;
}
