const TEST_FOLDER =
  /(^|\/)([Tt]ests?|test[-_]?(data|utils?|helpers?|support)|testthat|fixtures|__(tests?|snapshots|mocks|fixtures)__|src\/(it|\w+Test|testFixtures))\/|^(spec|e2e|t)\/(?!.*\.go$)/;
/** Products have folders of these names too, so only data in them counts. */
const DATA_FOLDER = /(^|\/)(specs?|e2e|snapshots|goldens?)\/(?!.*\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|c|cc|cpp|h)$)/;
/** Among the sources, `test.ts` or `test-runner.ts` is more likely a feature. A runner will tell if it is a test. */
const PLAIN_TEST = /^(?!(.*\/)?(src|lib|app)\/)(.*\/)?tests?([_-][^/]+)?\.[cm]?[jt]sx?$/;

const TEST_FILE = new RegExp(
  `(^|/)(${[
    String.raw`[^/]+[._-](test|spec|test-d|cy)\.([cm]?[jt]sx?|py|rb|sh|c|cc|cpp|exs|dart|lua|php)`,
    String.raw`[^/]+_tests?\.(go|rs)`,
    String.raw`tests?([_-][^/]+)?\.(py|rb|sh|c|cc|cpp|txt)|tests\.rs|test[-_]?([uU]tils?|[hH]elpers?|[sS]upport)\.\w+`,
    String.raw`[^/]+\.(snap|snapshot|ambr|golden|expected|bats|feature)`,
    String.raw`[^/]+\.(approved|verified|expected|golden)\.\w+`,
    String.raw`expected([._-][^/]*)?\.(txt|json|out|csv|xml|html|ya?ml)`,
  ].join('|')})$`,
);

const PRODUCT_FOLDER = /(^|\/)(src|lib|app|cmd|pkg)\//;
const ENTRY_FILE = /(^|\/)(main|index|app|cli|server)\.\w+$/;
/** Products use these names too. */
const HELPER_FOLDER =
  /^(.*?\/)?_*(support|testing|testlib|testkit|helpers?|harness|mocks?|stubs|fakes|factories|matchers)_*\//;
const EXAMPLE_FOLDER = /^(.*?\/)?(docs?|demos?|examples?|bench|benches|benchmarks?)\//;
/** Deeper down, `vendor` mostly holds a few files that the project edits as its own. */
const VENDORED = /(^|\/)(node_modules|site-packages)\/|^vendor\/|\.min\.js$/;
const PROSE =
  /\.(mdx?|markdown|rst|adoc)$|^(changelog\.d|newsfragments|releasenotes)\/|(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE(S|LOG)|NEWS|HISTORY)(\.txt)?$/i;
const TOOL_SETTINGS = /(^|\/)\.[^/]|^[^/]+\.config\.[cm]?[jt]s$/;

/** What a path suggests. A hint counts only where neither a run nor an import tells better. */
export type Hint = 'test' | 'test_folder' | 'helper' | 'example' | 'vendored' | 'prose' | 'settings';

export function isProductPath(path: string): boolean {
  return (PRODUCT_FOLDER.test(path) || ENTRY_FILE.test(path)) && !/test|check|spec/i.test(path);
}

function isOutsideProduct(path: string, folder: RegExp, files: ReadonlySet<string>): boolean {
  const [match, parent = ''] = folder.exec(path) ?? [];
  return match !== undefined && !PRODUCT_FOLDER.test(parent) && !files.has(`${parent}__init__.py`);
}

/** `files` are those of the tree that has the path. */
export function hintOf(path: string, files: ReadonlySet<string>): Hint | undefined {
  if (TEST_FILE.test(path) || PLAIN_TEST.test(path)) return 'test';
  if (isTestPath(path)) return 'test_folder';
  if (VENDORED.test(path)) return 'vendored';
  if (PROSE.test(path)) return 'prose';
  if (TOOL_SETTINGS.test(path)) return 'settings';
  if (isOutsideProduct(path, HELPER_FOLDER, files)) return 'helper';
  return isOutsideProduct(path, EXAMPLE_FOLDER, files) || /(\.|^)bench(mark)?s?\.\w+$/.test(path)
    ? 'example'
    : undefined;
}

export function isTestPath(path: string): boolean {
  // Under src/main, "test" is a name in a Java package.
  const outside = path.replace(/(^|\/)src\/main\/.*/, '');
  return TEST_FOLDER.test(outside) || DATA_FOLDER.test(outside) || PLAIN_TEST.test(path) || TEST_FILE.test(path);
}
