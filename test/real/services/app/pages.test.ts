import { expect, test } from 'vitest';
import { processesHolding } from '../../../support/processes.ts';
import { Project } from '../../../support/project.ts';
import { writes } from '../../../support/samples.ts';
import { serve } from '../../../support/served.ts';
import { CART, HIDDEN_BUTTON, inBrowser, SHOP } from '../../../support/shop.ts';
import { eventually, follow, openPage, press, region } from '../../interfaces/dashboard/browser.ts';

const checks = { test: 'true' };

test('clocks, animations and old errors blame nobody, and the base is pictured once', async () => {
  const spin =
    '<style>@keyframes s { to { rotate: 1turn } } b { display: block; animation: s 1s infinite }</style><b>x</b>';
  const files = {
    ...SHOP,
    'pages/clock.html': '{{new Date().toISOString()}}',
    'pages/old.html': `${spin}<script>gone()</script>`,
  };
  const project = new Project({
    files,
    config: { checks, app: inBrowser({ pages: ['/', '/cart', '/clock', '/old'] }) },
  });
  project.write({ 'pages/cart.html': `<style>@media (max-width: 500px) { button { opacity: 0 } }</style>${CART}` });
  const { proof, attention } = await project.json('check');
  expect(proof.pages.map(({ changed, errors }) => [changed, ...errors])).toEqual([[false], [true], [null], [false]]);
  expect(attention).toContainEqual({ kind: 'behaviour', message: 'The page /cart looks different on a phone.' });

  project.write({ '../home/requests': '', 'pages/cart.html': `${CART}<script src="/pay.js"></script>` });
  expect((await project.json('check')).findings).toEqual([{ message: 'The page /cart: GET /pay.js: 404' }]);
  expect(project.read('../home/requests').match(/^\/old$/gm)).toHaveLength(1);
  expect(await processesHolding(project.outside)).toEqual([]);
});

test('a sign-in and steps reach a dialog, and steps that no longer work fail the change', async () => {
  const account = (text) => ({
    'pages/account.html': `{{headers.cookie ? '<button onclick="d.showModal()">Close</button>' : ''}}<dialog id=d>${text}</dialog>`,
  });
  const files = {
    ...SHOP,
    ...account('Sure?'),
    'pages/login.html': `<button onclick="document.cookie = 'me=1'">Sign in</button>`,
    'login.mjs': "export default async (page) => { await page.goto('/login'); await page.click('button'); };",
    'open.mjs': "export default (page) => page.click('button', { timeout: 5000 });",
  };
  const app = inBrowser({ signIn: 'login.mjs', pages: ['/account', { path: '/account', steps: 'open.mjs' }] });
  const project = new Project({ files, config: { checks, app } });
  project.write(account('Really?'));
  expect((await project.json('check')).proof.pages.map(({ changed }) => changed)).toEqual([false, true]);
  project.write({ 'pages/account.html': 'Nothing here' });
  expect((await project.json('check')).findings).toMatchObject([
    { message: expect.stringContaining('after open.mjs: Its steps failed') },
  ]);
});

test('a page behind a sign-in form is not called seen, and a sign-in that is turned away fails the change', async () => {
  const files = {
    ...SHOP,
    'pages/account.html': `{{headers.cookie ? 'Mine' : '<script>location = "/login"</script>'}}`,
    'pages/login.html': `<input type=password><button onclick="document.cookie = 'me=1'">Go</button><a href=/cart>Cart</a>`,
    'login.mjs': "export default async (page) => { await page.goto('/login'); await page.click('button'); };",
  };
  const app = inBrowser({ pages: ['/account'] });
  const project = new Project({ files, config: { checks, app } });
  expect((await project.hive('doctor', '--checks')).stdout).toMatch(
    /asks for a password at \/login.*links to: \/cart/s,
  );
  project.write(HIDDEN_BUTTON);
  const { stdout } = await project.hive('check');
  expect(stdout).toContain('These pages were not reached: /account.');
  expect(stdout).not.toContain('as before');

  const signedIn = new Project({ files, config: { checks, app: { ...app, signIn: 'login.mjs' } } });
  signedIn.write({ 'pages/login.html': '<input type=password><button>Go</button>' });
  expect((await signedIn.json('check')).findings).toMatchObject([
    { message: expect.stringContaining('although "app.signIn" ran') },
  ]);
});

test('the reviewer and the dashboard get the pictures, and the page starts a preview', async () => {
  const looks = { sh: 'ls .hive-pages | wc -l | grep -q 6', say: { verdict: 'pass', score: 90 } };
  const turns = { executor: [writes(HIDDEN_BUTTON)], reviewer: [looks] };
  const project = new Project({ files: SHOP, config: { checks, app: inBrowser() }, turns });
  const [{ id, status }, { url }] = await Promise.all([project.run(), serve(project)]);
  expect(status).toBe('verified');
  const page = await openPage(url.replace('/?', `/runs/${id}?`));
  await follow(page, 'See the pages before and after');
  const widths = () =>
    region(page, 'The page /cart looks different.')
      .getByRole('img')
      .evaluateAll((all) => all.map((one) => one.naturalWidth));
  await eventually(widths).toEqual([1280, 1280]);
  await press(page, 'Phone');
  await press(page, 'Overlaid');
  await eventually(widths).toEqual([390, 390]);

  await press(page, 'Preview');
  const address = await page.getByRole('dialog').getByRole('link').innerText();
  expect(await (await fetch(`${address}/cart`)).text()).toContain('hidden');
  await page.keyboard.press('Escape');
  await eventually(() => fetch(address).catch(() => 'ended')).toBe('ended');
});
