import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import which from 'which';
import { bareEnvironment } from '../../../support/environment.ts';
import { hostEnvironment } from '../../../support/host.ts';

/** A page in the machine's Chromium, with a new profile. The test fails if it throws, or breaks its own policy. */
export async function openPage(url, options = {}) {
  const browser = await chromium.launch({
    executablePath: which.sync('chromium', { path: hostEnvironment.PATH }),
    env: bareEnvironment(mkdtempSync(join(tmpdir(), 'browser-')), hostEnvironment.PATH),
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const page = await browser.newPage(options);
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => /Content Security Policy/i.test(message.text()) && complaints.push(message.text()));
  page.on(
    'request',
    (request) => new URL(request.url()).origin !== new URL(url).origin && complaints.push(request.url()),
  );
  page.setDefaultTimeout(60_000);
  onTestFinished(async () => {
    await browser.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(url);
  return page;
}
