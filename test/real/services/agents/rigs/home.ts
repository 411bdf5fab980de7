import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** What each file must still hold after a call, by its path. */
export const userSettings = new Map();

/** Writes one of a user's own settings files. JSON also serves as YAML. */
export function writeHome(home, file, content) {
  mkdirSync(dirname(join(home, file)), { recursive: true });
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  writeFileSync(join(home, file), text);
  userSettings.set(join(home, file), text);
}
