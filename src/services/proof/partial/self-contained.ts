// Test files share a process or a folder, so an edit to one can make another pass. This tells from its text if it may.

const REACHES_OUT = new RegExp(
  [
    // An assignment to a property or an entry of something other than the test itself.
    String.raw`(?<!\b(?:self|this))(?:\.\w+|(?<=[\w)\]])\[[^\]]*\])\s*[-+*/|&?]*=(?![=>])`,
    String.raw`(?<!monkeypatch\.)\b(?:setattr|delattr)\b|^\s*(?:global|del|delete)\b|__dict__`,
    String.raw`\b(?:globals|exec|eval|reload|chdir|putenv|stub|useFakeTimers)\(|\.start\(\)`,
    String.raw`\b(?:globalThis|global|Reflect|sinon)\.|Object\.(?:assign|define|setPrototypeOf)|\.prototype\b`,
    String.raw`require\.(?:cache|extensions)|sys\.(?:modules|path|meta_path)|os\.environ|process\.(?:exit|on)\b`,
    // Hooks and switches of the runner.
    String.raw`autouse|\bpytest_\w+|\bscope\s*=|\.only\b|\b(?:before|after)(?:Each|All)?\(`,
    // Writing to a path that may lie in the checkout.
    String.raw`\b(?:writeFile|appendFile|copyFile|rename|unlink|symlink|rm|cp)(?:Sync)?\((?!['"]/)|\bshutil\b`,
    String.raw`\bopen\((?!['"]/).*['"][wax]b?\+?['"]|\.write_(?:text|bytes)\(|fs::(?:write|copy|rename|remove)|File::create`,
  ].join('|'),
);

/** What may stand at the left margin, where code runs as the file loads. */
const DEFINITION = new RegExp(
  `^(${[
    String.raw`\s|$|[)\]}#@]|//|/\*|['"]use strict`,
    String.raw`import (?!['"])|from |use |(async )?(def|function|fn) |class |(const|let|var|type|interface) |\w+ = `,
    String.raw`(require\(['"]node:test['"]\)\.?)?(test|it|describe|suite|context)?[.(]`,
  ].join('|')})`,
);

/** The lines that only one of the texts has, or has more often. */
function differingLines(before: string, after: string): string[] {
  const counts = new Map<string, number>();
  for (const line of before.split(/\r?\n/)) counts.set(line, (counts.get(line) ?? 0) + 1);
  for (const line of after.split(/\r?\n/)) counts.set(line, (counts.get(line) ?? 0) - 1);
  return [...counts].flatMap(([line, count]) => (count === 0 ? [] : [line]));
}

export function isSelfContained(before: string, after: string): boolean {
  return differingLines(before, after).every((line) => DEFINITION.test(line) && !REACHES_OUT.test(line));
}
