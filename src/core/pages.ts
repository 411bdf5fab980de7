import type { Page, Pictures } from './schemas/pages.ts';

const SHOWN_IN_PAGES = /\.(html?|jinja2?|j2|erb|haml|hbs|ejs|pug|njk|twig|vue|svelte|astro|[jt]sx|s?css|sass|less)$/i;

/** Whether a file is a template, a component or a style sheet. */
export function isShownInPages(path: string): boolean {
  return SHOWN_IN_PAGES.test(path);
}

/** A page as people and agents name it. */
export function nameOfPage({ path, steps }: Pick<Page, 'path' | 'steps'>): string {
  return steps ? `${path} after ${steps}` : path;
}

export function picturesIn(pages: Page[] = []): string[] {
  const sets = pages.flatMap((page): Pictures[] => [page, page.phone]);
  return [
    ...new Set(
      sets.flatMap(({ before, after, difference }) => [before, after, difference].flatMap((one) => one ?? [])),
    ),
  ];
}

/** The same pages with each picture named otherwise. */
export function withPictures(pages: Page[], rename: (picture: string) => string): Page[] {
  const renamed = ({ before, after, difference }: Pictures): Pictures => ({
    before: before && rename(before),
    after: after && rename(after),
    difference: difference && rename(difference),
  });
  return pages.map((page) => ({ ...page, ...renamed(page), phone: renamed(page.phone) }));
}

/** The pages whose pictures are worth a look. */
export function differingPages(pages: Page[] = []): Page[] {
  return pages.filter(({ changed }) => changed !== false);
}
