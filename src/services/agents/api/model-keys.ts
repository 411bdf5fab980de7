import { PROVIDERS } from './settings.ts';

/** Nearly every provider names its key like this, so Hive need not know them all. */
const USUAL_NAME = /API_?KEY$/i;
const OF_A_PROVIDER = new RegExp(`(^|_)(${PROVIDERS.join('|')}|claude|bedrock|hf)_(\\w+_)?(KEY|TOKEN)$|_BEDROCK$`, 'i');

/** Laid over the environment, it removes the keys of model providers under every name that holds one. */
export function withoutModelKeys(configured: (string | undefined)[]): Record<string, undefined> {
  const variables = Object.entries(process.env);
  const keys = variables.filter(
    ([name]) => configured.includes(name) || USUAL_NAME.test(name) || OF_A_PROVIDER.test(name),
  );
  // A short value, such as "1", is no key and is equal to others by chance.
  const copies = variables.filter(([, value = '']) => value.length >= 16 && keys.some(([, key]) => key === value));
  return Object.fromEntries([...keys, ...copies].map(([name]) => [name, undefined]));
}
