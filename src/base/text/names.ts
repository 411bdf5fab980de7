const NAMED = 3;

/** The first few different names, and how many more there are. */
export function listNames(names: string[]): string {
  const unique = [...new Set(names)];
  return unique.slice(0, NAMED).join(', ') + (unique.length > NAMED ? ` and ${unique.length - NAMED} more` : '');
}
