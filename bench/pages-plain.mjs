// The yardstick for pages: starts the app in two folders, and pictures each page at both widths.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from 'playwright-core';

const [executablePath, paths, ...folders] = process.argv.slice(2);
const servers = folders.map((cwd) => spawn('node', ['server.js'], { cwd, env: { ...process.env, HIVE_PORT: '0' } }));
const [browser, ...ports] = await Promise.all([
  chromium.launch({ executablePath }),
  ...servers.map(async ({ stdout }) => Number(await once(stdout, 'data'))),
]);
await Promise.all(
  ports.map(async (port, side) => {
    const page = await browser.newPage();
    for (const [index, path] of paths.split(',').entries()) {
      await page.setViewportSize({ width: 1280, height: 800 });
      await page.goto(`http://localhost:${port}${path}`, { waitUntil: 'networkidle' });
      await page.screenshot({ path: `${side}-${index}-desktop.png`, fullPage: true });
      await page.setViewportSize({ width: 390, height: 800 });
      await page.screenshot({ path: `${side}-${index}-phone.png`, fullPage: true });
    }
  }),
);
await browser.close();
for (const server of servers) server.kill();
