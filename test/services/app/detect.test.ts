import { expect, test } from 'vitest';
import { detectApp } from '../../../src/services/app/detect.ts';

const needs = (name, more) => ({ 'package.json': JSON.stringify({ dependencies: { [name]: '1' }, ...more }) });
const appOf = (files) => detectApp({ files: new Set(Object.keys(files)), read: async (path) => files[path] ?? '' });

test.each([
  [{ 'my site/manage.py': '', 'uv.lock': '' }, "uv run python 'my site/manage.py' runserver --noreload $HIVE_PORT"],
  [
    { 'shop/__init__.py': 'def create_app():\n    app = Flask(__name__)' },
    'python3 -m flask --app shop run --port $HIVE_PORT',
  ],
  [{ 'app/main.py': 'api = FastAPI()' }, 'python3 -m uvicorn app.main:api --port $HIVE_PORT'],
  [{ 'bin/rails': '', 'config/routes.rb': '' }, 'bin/rails server -p $HIVE_PORT'],
  [needs('next'), 'npx next build && npx next start --port $HIVE_PORT'],
  [
    { ...needs('vite'), 'index.html': '' },
    'npx vite build --base / && npx vite preview --base / --strictPort --port $HIVE_PORT',
  ],
  [needs('express', { scripts: { start: 'node .' } }), 'PORT=$HIVE_PORT npm start'],
  [{ ...needs('vite'), 'tests/app.py': 'app = Flask(__name__)' }, undefined],
  [{ 'package.json': '{' }, undefined],
])('%j', async (files, start) => {
  expect((await appOf(files))?.start).toBe(start);
});

const django = (settings) => ({ 'manage.py': '', 'shop/settings.py': settings });
const rails = (database) => ({ 'bin/rails': '', 'config/routes.rb': '', 'config/database.yml': database });
const flask = (config) => ({ 'app.py': 'app = Flask(__name__)', 'migrations/env.py': '', 'config.py': config });
const OWN_URL = { DATABASE_URL: 'sqlite:///$HIVE_DATA/app.db' };

test.each([
  [django("'django.db.backends.sqlite3'\n  # 'django.db.backends.mysql'"), true, undefined],
  [django("'django.db.backends.sqlite3'\nos.environ['DATABASE_URL']"), true, OWN_URL],
  [django("'django.db.backends.postgresql'\nos.environ['DATABASE_URL']"), false, undefined],
  [django('from elsewhere import *'), false, undefined],
  [rails('adapter: sqlite3'), true, undefined],
  [rails('adapter: postgresql'), false, undefined],
  [flask("environ.get('DATABASE_URL', '').replace('postgres://', 'postgresql://')"), true, OWN_URL],
  [flask("DEV = 'postgresql+psycopg://me@localhost/shop'\nTEST = 'sqlite://'"), false, undefined],
])("migrations are proposed only for a database of the checkout's own: %j", async (files, migrates, env) => {
  const app = await appOf(files);
  expect([Boolean(app.seed), Boolean(app.upgrade), app.env]).toEqual([migrates, migrates, env]);
});
