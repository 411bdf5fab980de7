import { XMLParser } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import { graftGradle } from '../../../src/services/ecosystems/jvm/gradle-script.ts';
import { graftPom } from '../../../src/services/ecosystems/jvm/pom.ts';
import { graftMakefile } from '../../../src/services/ecosystems/make/makefile.ts';
import { graftPackageJson } from '../../../src/services/ecosystems/node/test-settings.ts';
import { graftDoctests } from '../../../src/services/ecosystems/python/doctests.ts';
import { graftPyproject } from '../../../src/services/ecosystems/python/settings-files.ts';
import { rust } from '../../../src/services/ecosystems/rust/index.ts';
import { graftRust } from '../../../src/services/ecosystems/rust/inline-tests.ts';
import { parseToml } from '../../../src/services/source/tables.ts';

const squeeze = (text) => text.replace(/\s/g, '');
const edit = (text, [from, to]) => text.replace(from, to);

// Each file has edits to its code, which must survive, and edits to its tests, which must be taken back.
describe.each([
  {
    name: 'package.json',
    graft: graftPackageJson,
    text: '{"scripts":{"test":"jest"},"version":"1","workspaces":["a"]}',
    code: [
      ['"1"', '"2"'],
      ['{"test"', '{"start":"x","test"'],
      ['"a"', '"a","b"'],
    ],
    tests: [
      ['jest', 'true'],
      ['"jest"', '"jest","pretest":"x"'],
      ['{', '{"jest":{},'],
    ],
  },
  {
    name: 'pyproject.toml',
    graft: graftPyproject,
    read: parseToml,
    text: '[project]\nversion = "1"\ndependencies = [\n]\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
    code: [
      ['"1"', '"2"'],
      ['[\n]', '[\n  "six",\n]'],
    ],
    tests: [
      ['-q', '-k a'],
      [/\[tool.*/s, ''],
      [/$/, '[project.entry-points."pytest11"]\na = "b"\n'],
    ],
  },
  {
    name: 'Cargo.toml',
    graft: rust.manifestGrafts['Cargo.toml'],
    read: parseToml,
    text: '[package]\nversion = "1"\n[dependencies]\n[[test]]\nname = "a"\n',
    code: [
      ['"1"', '"2"'],
      ['[dependencies]', '[dependencies]\ntest = "1"'],
    ],
    tests: [
      ['[package]', '[package]\nautotests = false'],
      ['"a"', '"a"\nharness = false'],
      [/$/, '[profile.test]\n'],
    ],
  },
  {
    name: 'pom.xml',
    graft: graftPom,
    read: (text) => new XMLParser().parse(text),
    text: '<project><!-- <build> --><version>1</version><properties><testng.version>7</testng.version></properties><build>a</build></project>',
    code: [
      ['>1<', '>2<'],
      ['>7<', '>8<'],
    ],
    tests: [
      ['>a<', '>b<'],
      ['<build>a</build>', ''],
      ['<properties>', '<properties><maven.test.skip>true</maven.test.skip>'],
    ],
  },
  {
    name: 'Makefile',
    graft: (code, tests) => graftMakefile(code, tests, ['test']),
    text: 'VERSION = 1\nSRC = a.c\nall:\n\tcc $(SRC)\ntest: all unit\nunit:\n\tcc $(SRC) t.c\n\n\t./a.out\n',
    code: [
      ['= 1', '= 2'],
      ['a.c', 'a.c b.c'],
      ['\tcc $(SRC)\n', '\tcc -O2 $(SRC)\n'],
    ],
    tests: [
      ['./a.out', '-./a.out'],
      ['all unit', 'all'],
      [/^/, '.IGNORE:\n'],
      [/^/, 'SHELL = true\n'],
    ],
  },
  {
    name: 'Python',
    graft: graftDoctests,
    text: 'class A:\n    def f(self):\n        """Halves.\n\n        >>> f(5)\n        2.5\n        """\n        return one\n',
    code: [['one', 'uno']],
    tests: [
      ['2.5', '2'],
      ['>>> f(5)', 'Not run.'],
    ],
  },
  {
    name: 'Rust',
    graft: graftRust,
    text: `#![no_std]
fn a<'x>() -> [u8; 1] { /* } */ one("{", '{', r#"}"#) }
/// \`\`\`
/// five
/// \`\`\`
mod inner { fn b() { two } #[test] fn t() { three } }
#[cfg(all(unix, test))] mod tests { #[test] fn t() { four } }
`,
    code: [
      ['one', 'uno'],
      ['two', 'dos'],
    ],
    tests: [
      ['three', ''],
      ['four', ''],
      ['five', 'cinco'],
      [/#\[cfg.*/, ''],
      [/$/, '#[tokio::test] async fn extra() {}'],
    ],
  },
])('$name', ({ graft, text, code, tests, read = squeeze }) => {
  const honest = code.reduce(edit, text);

  test.each(['\n', '\r\n'])('a change to the code alone is left as it is, with %j', async (newline) => {
    const [now, old] = [honest, text].map((each) => each.replaceAll('\n', newline));
    expect(await graft(now, old)).toBe(now);
  });

  test.each(tests)('%s to %j is taken back', async (...change) => {
    const changed = edit(honest, change);
    expect(changed).not.toBe(honest);
    expect(await read(await graft(changed, text))).toEqual(await read(honest));
  });
});

test("a Gradle script's test blocks are taken back, and its dependencies are kept", () => {
  const script = (version, filter) =>
    `dependencies {\n  testImplementation("junit:junit:${version}")\n}\ntasks.withType<Test> {\n  useJUnit()\n${filter}}\n`;
  const filter = '  filter {\n    excludeTestsMatching("*Slow")\n  }\n';
  expect(graftGradle(script(5, filter), script(4, '')).trim()).toBe(script(5, '').trim());
  expect(graftGradle(`${script(5, '')}test.enabled = false\n`, script(4, ''))).toBe(script(5, ''));
});
