/** Keeps the start and the end of a long text, where causes and summaries stand, and marks the cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = Math.floor(limit / 3);
  return `${text.slice(0, head)}\n[… ${text.length - limit} characters cut …]\n${text.slice(head - limit)}`;
}

export function firstLine(text: string, limit: number): string {
  const [line = ''] = text.trim().split(/[\r\n]/, 1);
  const characters = [...line.slice(0, limit * 2).trim()];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : characters.join('');
}
