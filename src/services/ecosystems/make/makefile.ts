import { graftParts, type Part } from '../../source/parts.ts';

const TEST_TARGET = /test|check|lint|verify|spec|unit|integration|e2e|vet/i;
/** Lines that change how every recipe runs. */
const GLOBAL = /^(\.(?!PHONY)[A-Z_]+|SHELL|MAKEFLAGS|export|unexport|override|-?include|ifn?eq|ifn?def|else|endif)\b/;
const COMPILED = /^(?!.*test).*\.(c|cc|cpp|cxx|h|hpp|o|s|f90)$/i;

interface Block {
  text: string;
  variable?: string;
  targets: string[];
}

function blocksOf(makefile: string): Block[] {
  // A block goes on over continued lines and over its recipe, with any blank lines and comments inside that.
  const texts = makefile.match(/(?:\\\r?\n|[^\n])*(?:\n|$)(?:(?:(?:#.*|\r)?\n)*\t(?:\\\r?\n|[^\n])*(?:\n|$))*/g) ?? [];
  return texts.map((text) => {
    const variable = /^\s*([\w.-]+)\s*[:+?!]*=/.exec(text)?.[1];
    const targets = variable ? undefined : /^([^#:=\n]+):/.exec(text)?.[1];
    return { text, variable, targets: targets?.trim().split(/\s+/) ?? [] };
  });
}

/** The rules that `goals` name, the tests among what those mention, and the variables that all these use. */
function testBlocks(blocks: Block[], goals: string[]): Set<Block> {
  const first = blocks.find(({ targets }) => /^[^.]/.test(targets[0] ?? '.'));
  const named = blocks.filter(({ targets }) => targets.some((target) => goals.includes(target)));
  const found = new Set([
    ...(named.length === 0 && first ? [first] : named),
    ...blocks.filter(({ text }) => GLOBAL.test(text)),
  ]);
  for (const { text } of found) {
    const words = new Set(text.split(/[\s:;|&]+/));
    const used = new Set([...text.matchAll(/\$[({]([\w.-]+)/g)].map((match) => match[1]));
    for (const block of blocks) {
      if (used.has(block.variable ?? '') || block.targets.some((each) => words.has(each) && TEST_TARGET.test(each)))
        found.add(block);
    }
  }
  return found;
}

/** The shell commands of the rules that `goals` lead to. */
export function recipesOf(makefile: string, goals: string[]): string[] {
  const lines = [...testBlocks(blocksOf(makefile), goals)].flatMap(({ text }) => text.split('\n\t').slice(1));
  return lines.map((line) =>
    line.replace(/^[@+-]+/, '').replace(/^\$[({](PYTHON|NODE|SHELL|MAKE)[)}]/, (_, name: string) => name.toLowerCase()),
  );
}

function keyOf({ variable, targets, text }: Block): string {
  return variable ?? (targets.join(' ') || text.trim());
}

/** A test program must be allowed to link a new source file. */
function onlyLinksMore(code: string, tests: string): boolean {
  const wordsOf = (text: string): string[] => text.split(/\s+/).filter((word) => word && word !== '\\');
  const wanted = wordsOf(tests);
  return (
    wordsOf(code)
      .filter((word) => wanted.includes(word) || !COMPILED.test(word))
      .join(' ') === wanted.join(' ')
  );
}

export function graftMakefile(code: string, tests: string, goals: string[]): string {
  const [present, wanted] = [blocksOf(code), blocksOf(tests)];
  const keys = new Set([...testBlocks(present, goals), ...testBlocks(wanted, goals)].map(keyOf));
  const partOf = (block: Block): Part => ({ text: block.text, key: keys.has(keyOf(block)) ? keyOf(block) : undefined });
  return graftParts(present.map(partOf), wanted.map(partOf), onlyLinksMore);
}
