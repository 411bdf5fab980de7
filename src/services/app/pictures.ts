// The store of pictures. Each is named by its content.

import { cpSync, existsSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { differingPages, nameOfPage, picturesIn } from '../../core/pages.ts';
import type { Page } from '../../core/schemas/pages.ts';
import { listIfPresent, remove } from '../workspace/files.ts';
import type { Repository } from '../workspace/repository.ts';

const MAX_BYTES = 200_000_000;

/** Pictures on their way to another machine, in base64 by their names. */
export const parcelSchema = z.record(z.string().regex(/^[\da-f]+\.png$/), z.string());
export type Parcel = z.infer<typeof parcelSchema>;

export function picturesFolderOf({ gitFolder }: Pick<Repository, 'gitFolder'>): string {
  return join(gitFolder, 'hive', 'pictures');
}

export function pathOfPicture(repository: Pick<Repository, 'gitFolder'>, name: string): string {
  return join(picturesFolderOf(repository), basename(name));
}

/** False if any of them is gone. Those that are there count as new again. */
export function keepPictures(repository: Repository, names: string[]): boolean {
  const present = names.map((name) => pathOfPicture(repository, name)).filter(existsSync);
  for (const path of present) utimesSync(path, new Date(), new Date());
  return present.length === names.length;
}

/** Drops the pictures that were used least lately, beyond the store's limit. */
export function trimPictures(repository: Repository, maxBytes: number = MAX_BYTES): void {
  const files = listIfPresent(picturesFolderOf(repository)).flatMap((name) => {
    const path = pathOfPicture(repository, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? { path, bytes: stats.size, used: stats.mtimeMs } : [];
  });
  let total = 0;
  for (const { path, bytes } of files.sort((one, other) => other.used - one.used)) {
    total += bytes;
    if (total > maxBytes) remove(path);
  }
}

export function packPictures(repository: Repository, pages: Page[] | undefined): Parcel {
  const present = picturesIn(pages).filter((name) => existsSync(pathOfPicture(repository, name)));
  return Object.fromEntries(present.map((name) => [name, readFileSync(pathOfPicture(repository, name), 'base64')]));
}

export function unpackPictures(repository: Repository, parcel: Parcel): void {
  for (const [name, content] of Object.entries(parcel)) {
    mkdirSync(picturesFolderOf(repository), { recursive: true });
    writeFileSync(pathOfPicture(repository, name), content, 'base64');
  }
  trimPictures(repository);
}

/** Copies a result's pictures of the pages that differ, under names that a person can read. */
export function exportPictures(pages: Page[] | undefined, folder: string): void {
  for (const [index, page] of differingPages(pages).entries()) {
    const name = `${index + 1}${nameOfPage(page)
      .replace(/[^\w.]+/g, '-')
      .slice(0, 80)}`;
    for (const [width, { before, after, difference }] of Object.entries({ desktop: page, phone: page.phone })) {
      for (const [side, file] of Object.entries({ before, after, difference }))
        if (file && existsSync(file)) cpSync(file, join(folder, `${name}-${width}-${side}.png`));
    }
  }
}
