import { expect, test } from 'vitest';
import { detectApp } from '../../../src/services/app/detect.ts';

const needs = (name, more) => ({ 'package.json': JSON.stringify({ dependencies: { [name]: '1' }, ...more }) });

test.each([
  [{ 'my site/manage.py': '', 'uv.lock': '' }, "uv run python 'my site/manage.py' runserver --noreload $HIVE_PORT"],
  [
    { 'shop/__init__.py': 'def create_app():\n    app = Flask(__name__)' },
    'python -m flask --app shop run --port $HIVE_PORT',
  ],
  [{ 'app/main.py': 'api = FastAPI()' }, 'python -m uvicorn app.main:api --port $HIVE_PORT'],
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
  const tree = { files: new Set(Object.keys(files)), read: async (path) => files[path] ?? '' };
  expect((await detectApp(tree))?.start).toBe(start);
});
