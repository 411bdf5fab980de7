import type { Language } from '../source/language.ts';
import { go } from './go/language.ts';
import { java } from './jvm/language.ts';
import { javascript } from './node/language.ts';
import { python } from './python/language.ts';
import { rust } from './rust/language.ts';

export interface Grammar {
  name: string;
  language: Language;
}

/** By file extension. The build copies each into `dist/grammars`. */
export const GRAMMARS: ReadonlyMap<string, Grammar> = new Map(
  [javascript, python, go, rust, java].flatMap((language) =>
    Object.entries(language.grammars).map(([extension, name]) => [extension, { name, language }] as const),
  ),
);
