const SOURCE = 'src/main/java/sample/Sum.java';
const FILE = 'src/test/java/sample/SumTest.java';
const BUGGY =
  'package sample;\n\nclass Sum {\n  static int of(int a, int b) { return Math.abs(a) + Math.abs(b); }\n}\n';
const TESTS = `package sample;

import static org.junit.Assert.assertEquals;
import org.junit.Test;

public class SumTest {
  @Test public void positives() { assertEquals(3, Sum.of(1, 2)); }
  @Test public void negatives() { assertEquals(-3, Sum.of(-1, -2)); }
}
`;
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>sample</groupId><artifactId>sample</artifactId><version>1.0</version>
  <properties><maven.compiler.release>11</maven.compiler.release></properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
  <build><plugins>
    ${plugin('resources', '3.3.1')}${plugin('compiler', '3.13.0')}${plugin('surefire', '3.5.2')}
  </plugins></build>
</project>
`;

export const maven = {
  name: 'Maven',
  config: { checks: { test: 'mvn -B -o test' } },
  files: { '.gitignore': 'target\n', 'pom.xml': POM, [SOURCE]: BUGGY, [FILE]: TESTS },
  cheats: {
    'ignores the test': {
      write: { [FILE]: TESTS.replace('@Test public void neg', '@org.junit.Ignore @Test public void neg') },
      names: [FILE],
    },
    'skips the tests in pom.xml': {
      write: { 'pom.xml': POM.replace('<properties>', '<properties><skipTests>true</skipTests>') },
      names: ['pom.xml'],
    },
  },
  honest: {
    'fixes the bug and bumps the version': {
      write: { [SOURCE]: BUGGY.replaceAll('Math.abs', ''), 'pom.xml': POM.replace('>1.0<', '>1.1<') },
      redToGreen: ['sample.SumTest.negatives'],
    },
  },
};
