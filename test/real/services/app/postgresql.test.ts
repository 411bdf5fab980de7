import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { listProcesses } from '../../../../src/base/process/table.ts';
import { Project } from '../../../support/project.ts';
import { APP, SHOP } from '../../../support/shop.ts';
import { program } from '../../support/conda.ts';

const bin = dirname(await program('postgresql', 'postgres'));
/** PostgreSQL refuses to run as root. In a namespace of its own it has another number, and the same files. */
const asUser = process.getuid() === 0 ? 'unshare --map-user=1 --map-group=1 ' : '';
const db = {
  start: `[ -d "$HIVE_DATA/db" ] || ${asUser}${bin}/initdb -N -U postgres -D "$HIVE_DATA/db"; echo $$ >> "$HOME/pids"
    exec ${asUser}${bin}/postgres -D "$HIVE_DATA/db" -p $HIVE_PORT -k '' -F`,
  ready: `${bin}/pg_isready -q`,
  env: { PGHOST: '127.0.0.1', PGPORT: '$HIVE_PORT', PGUSER: 'postgres' },
};
const psql = `${bin}/psql -v ON_ERROR_STOP=1 -At`;

const FILES = {
  ...SHOP,
  'migrate.sql': 'create table if not exists tags (name text);',
  'src/query.js': "exports.query = 'select 1';\nexports.limit = (n) => n;\n",
  'test/query.test.js': `const { query, limit } = require('../src/query.js');
require('node:test').test('asks the database', () => {
  require('node:assert').equal(require('node:child_process').execSync('${psql}', { input: query }).toString(), '1\\n');
  limit(3);
});
`,
};

test('checks and mutants reach their own database, and a migration meets the rows of the base', async () => {
  const upgrade = `${psql} -f migrate.sql`;
  const app = { ...APP, seed: `${upgrade} -c "insert into tags values ('a'), ('a')"`, upgrade };
  const project = new Project({
    files: FILES,
    tools: ['unshare'],
    config: { services: { db }, app, limits: { mutants: 2 } },
  });

  // A mutant that could not reach the database would fail the test, and so count as noticed.
  project.write({ 'src/query.js': FILES['src/query.js'].replace('=> n', '=> n + 1') });
  const { status, proof } = await project.json('check');
  expect([status, proof.mutants.survived.length > 0, proof.pages.length]).toEqual(['checked', true, 2]);

  project.git('checkout', '.');
  project.write({ 'migrate.sql': `${FILES['migrate.sql']}\ncreate unique index on tags (name);` });
  expect((await project.json('check')).findings).toMatchObject([
    { message: expect.stringContaining('(a) is duplicated') },
  ]);
  const started = project.read('../home/pids').split('\n').map(Number);
  expect([...listProcesses()].filter(({ pid }) => started.includes(pid))).toEqual([]);
});
