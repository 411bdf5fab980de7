import type { Finding } from '../../core/schemas/finding.ts';
import { tryGit } from '../../services/workspace/git.ts';

async function lineOf(
  root: string,
  base: string,
  commit: string,
  file: string,
  message: string,
): Promise<number | undefined> {
  const source = (await tryGit(root, ['cat-file', 'blob', `${commit}:${file}`])).stdout.split('\n');
  // The proof quotes a test's whole name, and the source holds its last part, without pytest's parameters.
  const title = message.match(/^"(?:.*(?: > |::))?(.+?)(?:\[.*\])?" (?:fails|is now skipped)/m)?.[1];
  const named = title ? source.findIndex((line) => line.includes(title)) + 1 : 0;
  if (named > 0) return named;
  const diff = ['diff', '--no-ext-diff', '--no-color', '-U0', `${base}...${commit}`, '--', `:(literal)${file}`];
  return Number((await tryGit(root, diff)).stdout.match(/^@@ \S+ \+(\d+)/m)?.[1]) || undefined;
}

/** Gives each finding in a file a line of `commit`: that of the test which it names, else the first changed one. */
export async function locateFindings(
  root: string,
  base: string,
  commit: string,
  findings: Finding[],
): Promise<Finding[]> {
  const located: Finding[] = [];
  for (const { file, line, message } of findings) {
    located.push({
      file,
      message,
      line: file ? (line ?? (await lineOf(root, base, commit, file, message))) : undefined,
    });
  }
  return located;
}
