import { join, posix } from 'node:path';
import * as z from 'zod';
import { readIfPresent } from '../../workspace/files.ts';
import { type CheckLocation, pathIn } from '../location.ts';
import { type Member, memberOf } from '../workspace.ts';

const metadata = z.object({
  packages: z.array(
    z.object({
      manifest_path: z.string(),
      dependencies: z.array(z.object({ path: z.string().optional() })),
      targets: z.array(z.object({ kind: z.array(z.string()), src_path: z.string() })),
    }),
  ),
});
/** With these, code can run or read what Cargo does not list among its dependencies. */
const REACHES_ANY = /\bCommand::|\btrybuild\b|(#\[path|include\w*!)[^\n]*\.\.\/[^\n]*\.rs"/;

/** Reads the output of `cargo metadata`. */
export function readMembers(text: string, location: CheckLocation): Member[] {
  const packages = metadata
    .parse(JSON.parse(text))
    .packages.map((each) => ({ ...each, manifest: pathIn(location, each.manifest_path) }));
  const all = [...location.files].filter((path) => path.endsWith('.rs'));
  const owners = new Map(all.map((path) => [path, memberOf(packages, path)?.manifest]));
  return packages.map(({ manifest, dependencies, targets }) => {
    const own = all.filter((path) => owners.get(path) === manifest);
    const folders = targets
      .filter(({ kind }) => !/^(test|example|bench|custom-build)$/.test(kind.join()))
      .map(({ src_path }) => `${posix.dirname(pathIn(location, src_path))}/`);
    return {
      manifest,
      sources: own.filter((path) => folders.some((folder) => path.startsWith(folder))),
      dependencies: dependencies.flatMap(({ path }) => (path ? pathIn(location, join(path, 'Cargo.toml')) : [])),
      mayUseAny:
        folders.some((folder) => memberOf(packages, folder)?.manifest !== manifest) ||
        own.some((path) => REACHES_ANY.test(readIfPresent(join(location.directory, path)) ?? '')),
    };
  });
}
