import { stripVTControlCharacters } from 'node:util';

/** Removes what a terminal would obey instead of showing. Line breaks and tabs stay. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');
}
