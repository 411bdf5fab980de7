// Runs before every test file, since code under test hands its own environment to what it starts.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { bareEnvironment } from './environment.ts';
import { hostEnvironment } from './host.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'hive-test-')));
const bare = bareEnvironment(root, hostEnvironment.PATH);
for (const name of Object.keys(process.env)) if (!name.startsWith('VITEST')) delete process.env[name];
Object.assign(process.env, bare);

// Removing thousands of files may take longer than a hook usually gets.
afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }), 900_000);
