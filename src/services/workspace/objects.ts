import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Source, settingOf } from './source.ts';

/** Loose objects, packs, and the objects of Git LFS. Each is named after its content. */
const OBJECT = /^([\da-f]{2}[/\\]){1,2}[\da-f]{38,}$|^pack[/\\]pack-[\da-f]+\.(pack|promisor|idx)$/;

/** A folder is as open as its parent, since several users may share the repository. */
function makeFolder(folder: string): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder));
  if (mkdirSync(folder, { recursive: true })) chmodSync(folder, statSync(dirname(folder)).mode);
}

function copyObjects(from: string, to: string): void {
  if (!existsSync(from)) return;
  const names = readdirSync(from, { recursive: true, encoding: 'utf8' }).filter((name) => OBJECT.test(name));
  // Git starts to use a pack as soon as its index is there.
  names.sort((one, other) => Number(one.endsWith('.idx')) - Number(other.endsWith('.idx')));
  for (const name of names.filter((object) => !existsSync(join(to, object)))) {
    const folder = dirname(join(to, name));
    makeFolder(folder);
    // "git gc" removes a file with this prefix if a crash leaves it.
    const partial = join(folder, `tmp_obj_${randomUUID()}`);
    writeFileSync(partial, readFileSync(join(from, name)), { flush: true });
    chmodSync(partial, statSync(join(from, name)).mode);
    renameSync(partial, join(to, name));
  }
}

/** Adds to the user's repository the objects that were written in a checkout's own. */
export function handOverObjects(gitFolder: string, source: Source): void {
  const lfs = resolve(source.commonFolder, settingOf(source, 'lfs.storage') || 'lfs');
  copyObjects(join(gitFolder, 'lfs/objects'), join(lfs, 'objects'));
  copyObjects(join(gitFolder, 'objects'), join(source.commonFolder, 'objects'));
}
