import { go } from './go.ts';
import { java } from './java.ts';
import { javascript } from './javascript.ts';
import type { Language } from './language.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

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
