// Proposes `app` for the frameworks whose start is nearly always the same.

import { parse } from 'jsonc-parser';
import { quote } from 'shell-quote';
import * as z from 'zod';
import { filesNamed, type Tree } from '../source/tree.ts';
import type { AppSettings } from './settings.ts';

const packageJson = z.object({
  scripts: z.record(z.string(), z.string()).default({}),
  dependencies: z.record(z.string(), z.string()).default({}),
  devDependencies: z.record(z.string(), z.string()).default({}),
});

const PYTHON_ENTRY = /^((src|app|backend|[a-z_]+)\/){0,2}(main|app|wsgi|asgi|server|api|__init__)\.py$/;
const DATABASE_SETTINGS = /(^|\/)((settings|config)(\/\w+)?\.py|config\/database\.yml)$/;
/** An engine or adapter other than SQLite, or an address with a host. */
const DATABASE_SERVER =
  /(backends\.|adapter: *)(postg|mysql|oracle|trilogy)|(postgres|mysql|mariadb|mssql)[\w+]*:\/\/[\w{]/;

function python({ files }: Tree): string {
  if (files.has('uv.lock')) return 'uv run python';
  return files.has('poetry.lock') ? 'poetry run python' : 'python3';
}

/**
 * `seed` and `upgrade`, where the settings show that they would work on a database of the checkout's own. A migration that
 * nobody has reviewed must not reach the server that the user develops on.
 */
async function migrating(
  tree: Tree,
  commands: Pick<AppSettings, 'seed' | 'upgrade'>,
  sqliteUrl: string,
  entry?: string,
): Promise<Partial<AppSettings>> {
  const files = [...tree.files].filter((path) => path === entry || DATABASE_SETTINGS.test(path));
  const text = (await Promise.all(files.map((path) => tree.read(path)))).join('\n').replace(/^\s*#.*/gm, '');
  if (DATABASE_SERVER.test(text)) return {};
  if (text.includes('DATABASE_URL')) return { ...commands, env: { DATABASE_URL: `${sqliteUrl}$HIVE_DATA/app.db` } };
  return text.includes('sqlite') ? commands : {};
}

async function django(tree: Tree): Promise<AppSettings | undefined> {
  const [manage] = filesNamed(tree.files, 'manage.py').sort((one, other) => one.length - other.length);
  if (!manage || manage.split('/').length > 2) return undefined;
  const run = `${python(tree)} ${quote([manage])}`;
  const migrate = `${run} migrate --noinput`;
  return {
    start: `${run} runserver --noreload $HIVE_PORT`,
    ...(await migrating(tree, { seed: migrate, upgrade: migrate }, 'sqlite:///')),
  };
}

async function rails(tree: Tree): Promise<AppSettings | undefined> {
  if (!tree.files.has('bin/rails') || !tree.files.has('config/routes.rb')) return undefined;
  const commands = { seed: 'bin/rails db:prepare', upgrade: 'bin/rails db:migrate' };
  return { start: 'bin/rails server -p $HIVE_PORT', ...(await migrating(tree, commands, 'sqlite3:')) };
}

async function flask(tree: Tree, run: string, entry: string): Promise<AppSettings> {
  const commands = { seed: `${run} db upgrade`, upgrade: `${run} db upgrade` };
  const data = tree.files.has('migrations/env.py') && (await migrating(tree, commands, 'sqlite:///', entry));
  return { start: `${run} run --port $HIVE_PORT`, ...data };
}

async function flaskOrFastApi(tree: Tree): Promise<AppSettings | undefined> {
  const entries = [...tree.files].filter((path) => PYTHON_ENTRY.test(path) && !/^(tests?|docs|examples?)\//.test(path));
  for (const path of entries.sort((one, other) => one.length - other.length)) {
    const text = await tree.read(path);
    const name = path.replace(/(\/__init__)?\.py$/, '');
    const variable = text.match(/^(\w+)(?:: \w+)? = FastAPI\(/m)?.[1];
    if (variable)
      return {
        start: `${python(tree)} -m uvicorn ${name.replaceAll('/', '.')}:${variable} --port $HIVE_PORT`,
        pages: ['/docs'],
      };
    if (/^\s*\w+ = Flask\(/m.test(text)) return flask(tree, `${python(tree)} -m flask --app ${name}`, path);
  }
  return undefined;
}

async function node(tree: Tree): Promise<AppSettings | undefined> {
  const text = await tree.read('package.json');
  const { data } = packageJson.safeParse(parse(text));
  if (!data) return undefined;
  const { scripts, dependencies, devDependencies } = data;
  const has = (name: string): boolean => name in dependencies || name in devDependencies;
  if (has('next')) return { start: 'npx next build && npx next start --port $HIVE_PORT' };
  if (has('vite') && tree.files.has('index.html'))
    return { start: 'npx vite build --base / && npx vite preview --base / --strictPort --port $HIVE_PORT' };
  return 'express' in dependencies && scripts.start ? { start: 'PORT=$HIVE_PORT npm start' } : undefined;
}

export async function detectApp(tree: Tree): Promise<AppSettings | undefined> {
  const found = (await django(tree)) ?? (await rails(tree)) ?? (await flaskOrFastApi(tree)) ?? (await node(tree));
  return found && { ...found, pages: found.pages ?? ['/'] };
}
