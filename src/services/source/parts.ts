/** A stretch of a file that holds both tests, or their configuration, and other things. */
export interface Part {
  text: string;
  /** Names a part that belongs to the tests, so that its counterpart in another version can be found. */
  key?: string;
}

/** Gives one version of a file the test parts of another. Returns `code` itself where those are the same. */
export type Graft = (code: string, tests: string) => string | Promise<string>;

function textsByKey(parts: Part[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { key, text } of parts) if (key !== undefined) texts.set(key, (texts.get(key) ?? '') + text);
  return texts;
}

function isSameText(one: string, other: string): boolean {
  return one.trim() === other.trim();
}

/** Test parts are replaced where they stand; those that `code` lacks go to the end. */
export function graftParts(code: Part[], tests: Part[], isEquivalent = isSameText): string {
  const present = textsByKey(code);
  const wanted = textsByKey(tests);
  const kept = new Set([...present].flatMap(([key, text]) => (isEquivalent(text, wanted.get(key) ?? '') ? [key] : [])));
  const texts = code.map(({ key, text }) => {
    if (key === undefined || kept.has(key)) return text;
    const replacement = wanted.get(key);
    wanted.delete(key);
    return replacement ? `${replacement}\n` : '';
  });
  const rest = [...wanted].flatMap(([key, text]) => (kept.has(key) ? [] : [`\n${text}\n`]));
  return [...texts, ...rest].join('');
}
