import * as z from 'zod';

const names = z.record(z.string(), z.string()).optional().catch(undefined);

const manifest = z.looseObject({
  name: z.string().optional().catch(undefined),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  packageManager: z.string().optional().catch(undefined),
});

export type PackageJson = z.infer<typeof manifest>;

/** What `npm init` writes for a test script. */
export function isPlaceholder(script: string): boolean {
  return /^echo\b[^&;|]*no test specified[^&;|]*(&&\s*exit \d)?$/i.test(script.trim());
}

/** Undefined where the text is no package.json that a package manager could read. */
export function parsePackageJson(text: string): PackageJson | undefined {
  try {
    return manifest.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
