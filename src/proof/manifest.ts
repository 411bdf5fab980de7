import * as z from 'zod';

const names = z.record(z.string(), z.string());

const manifest = z.looseObject({
  scripts: names.optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
});

export type Manifest = z.infer<typeof manifest>;

/** Undefined where the text is no package.json that a package manager could read. */
export function parseManifest(text: string): Manifest | undefined {
  try {
    return manifest.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
