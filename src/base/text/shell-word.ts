/** A word as it must be typed in a shell. */
export function shellWord(word: string): string {
  return /^[\w./@:+^-][\w./@:+~^-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
