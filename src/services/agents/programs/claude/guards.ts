// The user's uncommitted PreToolUse hooks are missing from Hive's checkout, and so may be the scripts that they run.

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import { quote } from 'shell-quote';
import { z } from 'zod';
import { type ProjectAtBase, readOnBase } from './base-file.ts';
import { readJson } from './settings.ts';

const group = z.looseObject({ hooks: z.array(z.looseObject({ command: z.string().optional() })) });
const settings = z.object({ hooks: z.object({ PreToolUse: z.array(group) }) });
type Group = z.infer<typeof group>;

/** A word of a command that is a path in the project, with or without the variable for the project's folder. */
const PROJECT_PATH = /(?<=^|\s)["']?(?:\$\{?CLAUDE_PROJECT_DIR\}?"?\/"?)?([\w.][\w./-]*)["']?(?=$|[\s;|&])/g;

function groupsIn(value: unknown): Group[] {
  return settings.safeParse(value).data?.hooks.PreToolUse ?? [];
}

/** A guard may also name a file in order to protect it, and that name must stay. */
function isScript(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return Boolean(stats?.isFile() && (stats.mode & 0o111 || /\.(sh|bash|py|[cm]?[jt]s|rb|pl|ps1)$/.test(file)));
}

function withUsersScripts(command: string, root: string, cwd: string): string {
  return command.replace(PROJECT_PATH, (word, path: string) => {
    const isWhole = (word.match(/["']/g)?.length ?? 0) % 2 === 0;
    return isWhole && !existsSync(join(cwd, path)) && isScript(join(root, path)) ? quote([join(root, path)]) : word;
  });
}

/** The guards in the user's checkout that the base lacks. They run in `cwd`, with missing scripts from the user's. */
export async function uncommittedGuards(project: ProjectAtBase, cwd: string): Promise<Group[]> {
  const missing: Group[] = [];
  for (const file of ['.claude/settings.json', '.claude/settings.local.json']) {
    const own = groupsIn(readJson(join(project.root, file)));
    const committed = own.length > 0 ? groupsIn(parse((await readOnBase(project, file)) ?? '{}')) : [];
    missing.push(...own.filter((one) => !committed.some((other) => isDeepStrictEqual(one, other))));
  }
  return missing.map(({ hooks, ...rest }) => ({
    ...rest,
    hooks: hooks.map((hook) => ({
      ...hook,
      command: hook.command && withUsersScripts(hook.command, project.root, cwd),
    })),
  }));
}
