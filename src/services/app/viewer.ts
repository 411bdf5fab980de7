// Opens pages, in the user's browser or else by fetching them.

import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { type Child, startProcess } from '../../base/process/start.ts';
import { clip } from '../../base/text/clip.ts';
import { digest } from '../../base/text/digest.ts';
import { EnvironmentError, messageOf } from '../../core/errors.ts';
import { remove } from '../workspace/files.ts';
import {
  ANSWER_MARK,
  type Answers,
  answerSchemas,
  type Requests,
  replySchema,
  type Visit,
  type VisitRequest,
} from './browser/protocol.ts';
import type { AppContext } from './context.ts';
import { picturesFolderOf } from './pictures.ts';

const BROWSERS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];
const FETCH_MS = 60_000;

export interface Viewer {
  visit(request: VisitRequest): Promise<Visit[]>;
  /** The picture of the difference, or null if the two look the same. */
  compare(before: string, after: string): Promise<string | null>;
  close(): Promise<void>;
}

export function findBrowser(wanted: string | undefined): string | undefined {
  const found = (wanted ? [wanted] : BROWSERS).map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (wanted && !found) throw new EnvironmentError(`app.browser: there is no program ${wanted}.`);
  return found ?? undefined;
}

class BrowserViewer implements Viewer {
  readonly #context: AppContext;
  readonly #stop = new AbortController();
  /** Not in Hive's own folders nor in $TMPDIR, since the browser makes a socket there, whose path must be short. */
  readonly #temporary = mkdtempSync(join(process.platform === 'win32' ? tmpdir() : '/tmp', 'hive-'));
  readonly #child: Child;
  readonly #waiting = new Map<number, (reply: { answer?: unknown; error?: string }) => void>();
  #errors = '';

  constructor(context: AppContext, browser: string) {
    this.#context = context;
    const program = fileURLToPath(new URL('browser.js', import.meta.url));
    this.#child = startProcess({
      command: [process.execPath, program, browser, picturesFolderOf(context.repository)],
      cwd: context.scratch,
      env: { TMPDIR: this.#temporary, NODE_OPTIONS: undefined },
      signal: AbortSignal.any([context.signal, this.#stop.signal]),
    });
    this.#child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.#errors = (this.#errors + text).slice(-2000)));
    createInterface({ input: this.#child.stdout }).on('line', (line) => {
      if (!line.startsWith(ANSWER_MARK)) return line && context.log(`${line}\n`);
      const reply = replySchema.parse(JSON.parse(line.slice(ANSWER_MARK.length)));
      return this.#waiting.get(reply.id)?.(reply);
    });
  }

  async #ask<Name extends keyof Requests>(name: Name, request: Requests[Name]): Promise<Answers[Name]> {
    const id = this.#waiting.size;
    const replied = new Promise<{ answer?: unknown; error?: string }>((resolve) => this.#waiting.set(id, resolve));
    this.#child.stdin.write(`${JSON.stringify({ id, name, request })}\n`);
    const timer = setTimeout(() => this.#stop.abort(), this.#context.timeMs);
    const ended = this.#child.exit.then(() => ({ answer: undefined, error: `It gave no answer. ${this.#errors}` }));
    const { answer, error } = await Promise.race([replied, ended]).finally(() => clearTimeout(timer));
    this.#context.signal.throwIfAborted();
    if (error !== undefined) throw new EnvironmentError(`The browser failed. ${clip(error.trim(), 1500)}`);
    return answerSchemas[name].parse(answer) as Answers[Name];
  }

  visit(request: VisitRequest): Promise<Visit[]> {
    return this.#ask('visit', request);
  }

  async compare(before: string, after: string): Promise<string | null> {
    return before === after ? null : this.#ask('compare', [before, after]);
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    this.#stop.abort();
    await this.#child.exit;
    remove(this.#temporary);
  }
}

async function fetchPage(origin: string, path: string, signal: AbortSignal): Promise<Visit> {
  const nothing = {
    status: null,
    faults: [],
    failedRequests: [],
    text: '',
    desktop: null,
    phone: null,
    at: Date.now(),
  };
  try {
    const response = await fetch(new URL(path, origin), {
      signal: AbortSignal.any([signal, AbortSignal.timeout(FETCH_MS)]),
    });
    return {
      ...nothing,
      status: response.status,
      text: digest((await response.text()).replaceAll(new URL(origin).host, '')),
    };
  } catch (error) {
    signal.throwIfAborted();
    return { ...nothing, faults: [`It could not be fetched: ${messageOf(error)}`] };
  }
}

export function openViewer(context: AppContext, browser: string | undefined): Viewer {
  if (browser) return new BrowserViewer(context, browser);
  return {
    visit: ({ origin, targets }) => Promise.all(targets.map(({ path }) => fetchPage(origin, path, context.signal))),
    compare: async () => null,
    close: async () => {},
  };
}
