import { fileURLToPath } from 'node:url';

/** Where the paths start: `src/` when this module runs from source, and `dist/` when it is part of the flat bundle. */
const ROOT = new URL(import.meta.url.endsWith('.ts') ? '../../' : './', import.meta.url);

/**
 * Locates code that Hive has another program run, given its path under `src/`. Such code is kept in folders named
 * `injected`, which the build copies to the same path under `dist/`.
 */
export function injectedPath(path: `${string}/injected/${string}`): string {
  return fileURLToPath(new URL(path, ROOT));
}
