import { mkdtempSync, readdirSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  exportPictures,
  keepPictures,
  pathOfPicture,
  picturesFolderOf,
  trimPictures,
  unpackPictures,
} from '../../../src/services/app/pictures.ts';

test('the store drops the pictures that were used least lately', () => {
  const repository = { gitFolder: mkdtempSync(join(tmpdir(), 'pictures-')) };
  const names = ['a.png', 'b.png', 'c.png'];
  unpackPictures(repository, Object.fromEntries(names.map((name) => [name, btoa('1234')])));
  for (const [age, name] of names.entries()) utimesSync(pathOfPicture(repository, name), age, age);
  expect(keepPictures(repository, ['a.png'])).toBe(true);
  trimPictures(repository, 8);
  expect(readdirSync(picturesFolderOf(repository))).toEqual(['a.png', 'c.png']);
  expect(keepPictures(repository, names)).toBe(false);
});

test('the pictures of changed pages are exported under their names', () => {
  const folder = mkdtempSync(join(tmpdir(), 'pictures-'));
  const after = import.meta.filename;
  const page = (path, changed) => ({ path, changed, before: null, after, difference: null, phone: { after } });
  exportPictures([page('/', false), page('/../cart?a=1', true)], folder);
  expect(readdirSync(folder)).toEqual(['1-..-cart-a-1-desktop-after.png', '1-..-cart-a-1-phone-after.png']);
});
