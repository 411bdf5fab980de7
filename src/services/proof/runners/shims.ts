import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { filesNamed, MAKEFILES } from '../tree.ts';
import type { CheckLocation } from './watch.ts';

function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

async function shim(name: string, linesFor: (program: string) => string): Promise<Record<string, string>> {
  const program = await which(name, { nothrow: true });
  if (!program) return {};
  const lines = [
    '#!/bin/sh',
    // A version manager may hand the call back to the next program of this name on the PATH, which is this one.
    `[ "$HIVE_SHIM" = $$ ] && PATH=${quote(process.env.PATH ?? '')}`,
    'export HIVE_SHIM=$$',
    linesFor(program),
    `exec ${quote(program)} "$@"`,
  ];
  return { [`bin/${name}`]: `${lines.join('\n')}\n` };
}

async function replacesNodeOptions({ directory, files }: CheckLocation, command: string): Promise<boolean> {
  const assigns = (text: string): boolean => /NODE_OPTIONS *:?=/.test(text);
  for (const path of ['package.json', ...MAKEFILES].flatMap((name) => filesNamed(files, name))) {
    if (assigns(await readFile(join(directory, path), 'utf8').catch(() => ''))) return true;
  }
  return assigns(command);
}

/** Scripts for the front of the PATH, only for the programs that this project needs them for. */
export async function shimsFor(
  site: CheckLocation,
  command: string,
  toolProbe: string,
  preload: string,
): Promise<Record<string, string>> {
  const viaProbe = (tool: string): Promise<Record<string, string>> =>
    shim(tool, (program) => {
      const probe = [process.execPath, toolProbe, tool, program].map(quote).join(' ');
      return `case " $* " in *" test "* | *" t "*) exec ${probe} "$@" ;; esac`;
    });
  const restoring = `case "$NODE_OPTIONS" in *${quote(preload)}*) ;; *) export NODE_OPTIONS=${quote(preload)}"$NODE_OPTIONS" ;; esac`;
  return {
    ...(filesNamed(site.files, 'go.mod').length > 0 && (await viaProbe('go'))),
    ...(filesNamed(site.files, 'Cargo.toml').length > 0 && (await viaProbe('cargo'))),
    ...((await replacesNodeOptions(site, command)) && (await shim('node', () => restoring))),
  };
}
