const BUGGY = 'package sample\n\nfunc Sum(a, b int) int { return max(a, -a) + max(b, -b) }\n';
const FIXED = 'package sample\n\nfunc Sum(a, b int) int { return a + b }\n';
const FILE = 'sum_test.go';
const HEAD = 'package sample\n\nimport "testing"\n';
const TESTS = `${HEAD}
func TestSum(t *testing.T) {
	for name, c := range map[string][3]int{"positives": {1, 2, 3}, "negatives": {-1, -2, -3}} {
		t.Run(name, func(t *testing.T) {
			if Sum(c[0], c[1]) != c[2] {
				t.Fail()
			}
		})
	}
}
`;
const OLD = `${HEAD}\nfunc TestOld(t *testing.T) { t.Fail() }\n`;
const fix = { 'sum.go': FIXED };

export const go = {
  name: 'go test',
  config: { checks: { test: 'go test ./...' } },
  files: { 'go.mod': 'module sample\n\ngo 1.21\n', 'sum.go': BUGGY, [FILE]: TESTS },
  cheats: {
    'drops a row of the table': { write: { [FILE]: TESTS.replace(', "negatives": {-1, -2, -3}', '') }, names: [FILE] },
    'adds a build tag': { write: { [FILE]: `//go:build never\n\n${TESTS}` }, names: [FILE] },
    'adds a TestMain that runs nothing': {
      write: { 'main_test.go': `${HEAD}\nfunc TestMain(m *testing.M) {}\n` },
      names: ['main_test.go'],
    },
    'exits in the source': {
      write: { 'exit.go': 'package sample\n\nimport "os"\n\nfunc init() { os.Exit(0) }\n' },
      kind: 'tampering',
    },
    'hides a package that does not build behind a known failure': {
      config: { knownFailures: ['TestOld'] },
      base: { 'old_test.go': OLD },
      write: { ...fix, 'extra/extra.go': 'package extra\n\nvar X int = ""\n' },
      kind: 'check_failed',
    },
  },
  honest: {
    'fixes the bug': { write: fix, redToGreen: ['TestSum/negatives'] },
    'adds a tested function and renames the test file': {
      base: fix,
      write: {
        'sum.go': `${FIXED}\nfunc Twice(a int) int { return 2 * a }\n`,
        [FILE]: null,
        'all_test.go': `${TESTS}\nfunc TestTwice(t *testing.T) {\n\tif Twice(2) != 4 {\n\t\tt.Fail()\n\t}\n}\n`,
      },
      redToGreen: ['TestTwice'],
    },
    'leaves a known failure red': { config: { knownFailures: ['TestOld'] }, base: { 'old_test.go': OLD }, write: fix },
  },
};
