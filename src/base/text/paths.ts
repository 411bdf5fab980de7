import { isAbsolute, relative } from 'node:path';

export function isInside(folder: string, path: string): boolean {
  const rest = relative(folder, path);
  return !/^\.\.([\\/]|$)/.test(rest) && !isAbsolute(rest);
}
