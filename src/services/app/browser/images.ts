import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';

/** Low enough to see a changed shade of one colour. */
const THRESHOLD = 0.02;

export function digestOf(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

export function storePicture(folder: string, content: Buffer): string {
  const name = `${digestOf(content)}.png`;
  const draft = join(folder, `${name}.${process.pid}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(draft, content);
  renameSync(draft, join(folder, name));
  return name;
}

function padded(picture: PNG, width: number, height: number): Buffer {
  const canvas = new PNG({ width, height });
  PNG.bitblt(picture, canvas, 0, 0, picture.width, picture.height, 0, 0);
  return canvas.data;
}

export function differenceOf(folder: string, before: string, after: string): string | null {
  const read = (name: string): PNG => PNG.sync.read(readFileSync(join(folder, name)));
  const [one, other] = [read(before), read(after)];
  const [width, height] = [Math.max(one.width, other.width), Math.max(one.height, other.height)];
  const marked = new PNG({ width, height });
  const sides = [padded(other, width, height), padded(one, width, height)] as const;
  const pixels = pixelmatch(...sides, marked.data, width, height, { threshold: THRESHOLD, alpha: 0.3 });
  if (pixels === 0 && one.width === other.width && one.height === other.height) return null;
  return storePicture(folder, PNG.sync.write(marked, { filterType: 0, deflateLevel: 3, deflateStrategy: 0 }));
}
