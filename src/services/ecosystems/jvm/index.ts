import { type Folder, filesMatching } from '../../source/folder.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { gradle } from './gradle.ts';
import { graftGradle } from './gradle-script.ts';
import { language } from './language.ts';
import { maven } from './maven.ts';
import { graftPom } from './pom.ts';

/** A Java module's descriptor often joins its classes only in the jar, so the modules that need it find it only there. */
function phaseOf(folder: Folder): string {
  const hasAll = [/\/pom\.xml$/, /.\/src\/.*\/module-info\.java$/].every(
    (name) => filesMatching(folder, name).length > 0,
  );
  return hasAll ? 'package' : 'test';
}

export const jvm: Ecosystem = {
  name: 'jvm',
  sources: ['.java', '.kt', '.scala'],
  manifests: ['pom.xml', 'build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
  lockfiles: ['*.gradle*'],
  testSettings: ['.mvn/**'],
  checkOf(folder) {
    if (folder.files.has('pom.xml')) return `${folder.files.has('mvnw') ? './mvnw' : 'mvn'} -B ${phaseOf(folder)}`;
    if (filesMatching(folder, /^(build|settings)\.gradle(\.kts)?$/).length === 0) return undefined;
    return `${folder.files.has('gradlew') ? './gradlew' : 'gradle'} test`;
  },
  selectable: /(^|\/)src\/test\/.*\/\w+\.\w+$/,
  isOftenAPart: true,
  manifestGrafts: { 'pom.xml': graftPom, 'build.gradle': graftGradle, 'build.gradle.kts': graftGradle },
  buildError: /^(\[INFO\] BUILD FAILURE|FAILURE: Build failed).*/ms,
  runners: [maven, gradle],
  language,
};
