// The browser's process. It is apart from Hive's, since it runs the project's scripts, and so that it is always ended.

import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { messageOf } from '../../../core/errors.ts';
import { differenceOf } from './images.ts';
import { ANSWER_MARK, type Answers, type Requests } from './protocol.ts';
import { visitAll } from './visit.ts';

const [executablePath, folder = ''] = process.argv.slice(2);
const launched = chromium.launch({ executablePath });
// Each request reports a failed launch.
launched.catch(() => {});

const HANDLERS: { [Name in keyof Requests]: (request: Requests[Name]) => Promise<Answers[Name]> } = {
  async visit(request) {
    const browser = await launched;
    const visits = await visitAll(browser, request, folder);
    if (!browser.isConnected()) throw new Error('It ended while it showed the pages.');
    return visits;
  },
  compare: async (pictures) => differenceOf(folder, ...pictures),
};

createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const { id, name, request }: { id: number; name: keyof Requests; request: never } = JSON.parse(line);
    const reply = await HANDLERS[name](request).then(
      (answer) => ({ id, answer }),
      (error: unknown) => ({ id, error: messageOf(error) }),
    );
    process.stdout.write(`\n${ANSWER_MARK}${JSON.stringify(reply)}\n`);
  })
  .on('close', () => process.exit());
