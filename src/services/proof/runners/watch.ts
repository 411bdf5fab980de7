import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Inventory } from '../inventory.ts';

/** The checkout in which a check runs. */
export interface CheckLocation {
  /** Without symbolic links, as runners print it. */
  directory: string;
  files: ReadonlySet<string>;
}

/** A way to learn what one run of a check did. */
export interface Watch {
  env: Record<string, string | undefined>;
  collect(): Promise<{ parts: Inventory[]; failuresSetExitCode: boolean }>;
}

export function pathIn({ directory }: CheckLocation, file: string): string {
  const path = file.startsWith('file:') ? fileURLToPath(file) : file;
  return (isAbsolute(path) ? relative(directory, path) : path).replaceAll(sep, '/');
}
