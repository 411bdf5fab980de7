import { html } from 'hono/html';

/** The one file that is served without the token. */
export const LOCKED_STYLE = '/locked.css';

/** What a browser without the token gets instead of the dashboard. */
export function lockedPage(wasWrong: boolean): ReturnType<typeof html> {
  return html`<!doctype html>
<html lang="en">
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <meta name="color-scheme" content="light dark" />
  <link rel="stylesheet" href="${LOCKED_STYLE}" />
  <title>Hive</title>
  <h1>This page needs its token</h1>
  ${wasWrong && html`<p role="alert">That token is not this repository's.</p>`}
  <p>Run <code>hive dashboard</code> in the repository, or open the whole address that <code>hive serve</code> printed.</p>
  <form>
    <label>Or paste the token <input name="token" type="password" autocomplete="off" required /></label>
    <button>Open</button>
  </form>
</html>`;
}
