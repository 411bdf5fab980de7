import * as z from 'zod';

const names = z.record(z.string(), z.string());

const manifest = z.looseObject({
  scripts: names.optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
});

export type Manifest = z.infer<typeof manifest>;

/** What `npm init` writes for a test script. */
export function isPlaceholder(script: string): boolean {
  return /^echo\b[^&;|]*no test specified[^&;|]*(&&\s*exit \d)?$/i.test(script.trim());
}

/** Undefined where the text is no package.json that a package manager could read. */
export function parseManifest(text: string): Manifest | undefined {
  try {
    return manifest.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
