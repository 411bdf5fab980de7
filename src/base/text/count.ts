export function count(n: number, noun: string): string {
  // Loading a locale takes as long as a dozen calls to git.
  return `${n < 1000 ? n : n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
}
