import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The checkout in which a check runs. */
export interface CheckLocation {
  /** Without symbolic links, as runners print it. */
  directory: string;
  files: ReadonlySet<string>;
}

export function pathIn({ directory }: CheckLocation, file: string): string {
  const path = file.startsWith('file:') ? fileURLToPath(file) : file;
  return (isAbsolute(path) ? relative(directory, path) : path).replaceAll(sep, '/');
}
