/** Whether a text has every word of a search, in any letter case. */
export function holdsWords(text: string, search: string): boolean {
  const folded = text.normalize().toLowerCase();
  return (search.normalize().toLowerCase().match(/\S+/g) ?? []).every((word) => folded.includes(word));
}
