import { join, posix } from 'node:path';
import { valueAt } from '../../source/tables.ts';
import { readIfPresent } from '../../workspace/files.ts';
import type { CheckLocation } from '../location.ts';
import type { Member } from '../workspace.ts';

/** Its parent, and its dependencies and plugins in any profile. The sections that only set versions bring in nothing. */
function artifactsIn(node: unknown): string[] {
  return Object.entries(node instanceof Object ? node : {}).flatMap(([key, value]) => {
    if (key === 'artifactId') return String(value);
    return key.endsWith('Management') ? [] : artifactsIn(value);
  });
}

/** The modules of a Maven build that has several. */
export async function readModules(poms: string[], { directory, files }: CheckLocation): Promise<Member[]> {
  if (poms.length < 2) return [];
  const { XMLParser, XMLValidator } = await import('fast-xml-parser');
  const modules = poms.map((manifest) => {
    const text = readIfPresent(join(directory, manifest)) ?? '';
    const project = XMLValidator.validate(text) === true ? valueAt(new XMLParser().parse(text), 'project') : undefined;
    return { manifest, project, name: valueAt(project, 'artifactId'), needs: artifactsIn(project) };
  });
  return modules.map(({ manifest, project, name, needs }) => {
    const product = posix.join(posix.dirname(manifest), 'src/main/');
    const takesOthersFiles = JSON.stringify(valueAt(project, 'build') ?? '').includes('../');
    return {
      manifest,
      sources: [...files].filter((path) => path.startsWith(product) && /\.(java|kt|scala)$/.test(path)),
      dependencies: modules.flatMap((other) =>
        other.name !== name && needs.includes(String(other.name)) ? other.manifest : [],
      ),
      mayUseAny: !project || takesOthersFiles || needs.some((artifact) => artifact.includes('$')),
    };
  });
}
