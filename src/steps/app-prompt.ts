// What agents are told about the application, and the pictures that a reviewer gets.

import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { bullets } from '../base/text/findings.ts';
import { describePage } from '../base/text/pages.ts';
import { differingPages, nameOfPage, picturesIn } from '../core/pages.ts';
import type { Page, Pictures } from '../core/schemas/pages.ts';
import { pathOfPicture } from '../services/app/pictures.ts';
import type { RunningSettings } from '../services/app/settings.ts';
import { filledIn, portsOf } from '../services/app/variables.ts';
import type { Checkout } from '../services/workspace/checkout.ts';
import { remove } from '../services/workspace/files.ts';
import type { Repository } from '../services/workspace/repository.ts';
import { type Part, section } from './prompt.ts';

/** Inside the checkout, since agent programs may read nothing outside it. */
const FOLDER = '.hive-pages';
/** A model's request has room for only so many. The prompt names the others. */
const MAX_SENT_PICTURES = 8;

const LOOK = `Open these pictures. Check that the task asks for each difference, and that nothing is hidden, clipped, \
overlapping or out of reach, at either width.`;

export const APP_IN_PROBES = `A probe that names $HIVE_APP_URL finds the application running at that address, on each \
side with the same sample data.`;

/** For an executor, whose checkout has the variables `env`. */
export function describeRunning(settings: RunningSettings, env: Record<string, string>): string {
  const { app, services = {} } = settings;
  const ports = portsOf(settings, env);
  const running = Object.keys(services).map((name, index) => `${name} on port ${ports.services[index]}`);
  const own = Object.entries({
    HIVE_PORT: String(ports.app),
    ...filledIn(app?.env, { ...env, HIVE_PORT: String(ports.app) }),
  });
  const sentences = [
    running.length > 0 &&
      `While you work, Hive runs these services for this checkout, on empty data: ${running.join(', ')}.`,
    app &&
      `To see the application at http://localhost:${ports.app}, set ${own.map((pair) => pair.join('=')).join(' ')} and run:`,
    app && bullets([app.seed ?? [], app.start].flat()),
    app?.upgrade && `Hive runs "${app.upgrade}" on data that the old code made, so it must work on existing rows.`,
    app &&
      `Hive then compares these pages before and after your change: ${(app.pages ?? ['/']).map((page) => (typeof page === 'string' ? page : page.path)).join(', ')}. \
If your change shows on others, name up to five in the object that ends your reply, as "pages": ["/path"].`,
  ];
  return sentences.filter(Boolean).join('\n');
}

function describePictures(width: string, { before, after, difference }: Pictures): string[] {
  const files = Object.entries({ before, after, 'difference in red': difference }).filter(([, name]) => name);
  return files.length > 0 ? [`  ${width}: ${files.map(([what, name]) => `${what} ${FOLDER}/${name}`).join(', ')}`] : [];
}

/** For a reviewer. */
export function describePages(pages: Page[] = []): Part[] {
  const same = pages.filter(({ changed, errors }) => changed === false && errors.length === 0);
  const others = pages
    .filter((page) => !same.includes(page))
    .flatMap((page) => [
      `- ${describePage(page)}`,
      ...(page.changed === false
        ? []
        : [...describePictures('desktop', page), ...describePictures('phone', page.phone)]),
    ]);
  const unchanged = same.length > 0 ? [`- As before: ${same.map(nameOfPage).join(', ')}`] : [];
  return [
    section('pages_of_the_running_application', [...unchanged, ...others].join('\n')),
    picturesIn(differingPages(pages)).length > 0 && LOOK,
  ];
}

/** Puts the pictures of the pages that differ into a checkout, and returns those to send with the prompt. */
export function placePictures(
  repository: Repository,
  checkout: Checkout,
  pages?: Page[],
): { path: string; mediaType: string }[] {
  const differing = differingPages(pages);
  const names = picturesIn(differing).filter((name) => existsSync(pathOfPicture(repository, name)));
  if (names.length === 0) return [];
  const folder = join(checkout.directory, FOLDER);
  remove(folder);
  mkdirSync(folder);
  for (const name of names) copyFileSync(pathOfPicture(repository, name), join(folder, name));
  checkout.provided = [...new Set([...checkout.provided, FOLDER])];
  const pairs = differing.flatMap((page) => {
    const { before, after } = page.difference || !page.phone.difference ? page : page.phone;
    return [before, after];
  });
  const sent = names.filter((name) => pairs.includes(name)).slice(0, MAX_SENT_PICTURES);
  return sent.map((name) => ({ path: join(folder, name), mediaType: 'image/png' }));
}
