// How a machine reaches Temporal, and what doctor says of it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, constants, createSecureServer } from 'node:http2';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { connectToTemporal } from '../../../../src/orchestration/engines/temporal/index.ts';
import { listWorkers, stayListed } from '../../../../src/orchestration/engines/temporal/presence.ts';
import { eventually } from '../../../support/eventually.ts';
import { hostEnvironment } from '../../../support/host.ts';
import { MENDS } from '../../../support/samples.ts';
import { freePort } from '../../support/port.ts';
import { startTemporal } from './server.ts';
import { TemporalProject } from './temporal-project.ts';

const server = await startTemporal();
afterAll(() => server.stop());

const KEY = 'key-of-the-namespace';

/** Stands before the server as a hosted one does: TLS only, and only with the key. */
async function startGate(folder) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  const notAuthority = ['-addext', 'basicConstraints=critical,CA:FALSE'];
  const files = ['-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert];
  execFileSync('openssl', ['req', '-x509', ...files, ...subject, ...notAuthority], {
    env: hostEnvironment,
    stdio: 'pipe',
  });
  const upstream = connect(`http://${server.address}`);
  const gate = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) });
  gate.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers.authorization !== `Bearer ${KEY}`) {
      const refusal = { 'content-type': 'application/grpc', 'grpc-status': 16, 'grpc-message': 'Wrong key' };
      return stream.respond(refusal, { endStream: true });
    }
    const call = stream.pipe(upstream.request({ ...headers, ':scheme': 'http' }));
    let trailers = {};
    call.on('error', () => stream.close());
    call.on('trailers', (given) => (trailers = given));
    call.on('response', (answer) => {
      if (stream.closed) return;
      if ('grpc-status' in answer) return stream.respond(answer, { endStream: true });
      stream.respond(answer, { waitForTrailers: true });
      call.pipe(stream).on('wantTrailers', () => stream.sendTrailers(trailers));
    });
    stream.on('close', () => call.close(constants.NGHTTP2_CANCEL));
  });
  const port = await freePort();
  gate.listen(port, '127.0.0.1');
  onTestFinished(() => {
    gate.close();
    upstream.destroy();
  });
  return { address: `localhost:${port}`, cert };
}

test('TLS and an API key come from the variables on one machine, and from temporal.toml on another', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'gate-'));
  const { address, cert } = await startGate(folder);
  const env = { TEMPORAL_ADDRESS: address, TEMPORAL_API_KEY: KEY, TEMPORAL_TLS_SERVER_CA_CERT_PATH: cert };
  const project = new TemporalProject(server, { env });
  const file = join(folder, 'temporal.toml');
  const profile = `[profile.default]\naddress = "${address}"\napi_key = "${KEY}"\ntls.server_ca_cert_path = "${cert}"\n`;
  writeFileSync(file, profile);
  await project.startWorker([], project.clone({ TEMPORAL_ADDRESS: undefined, TEMPORAL_CONFIG_FILE: file }));
  const run = await project.run();
  expect(run.status).toBe('verified');
  expect(await project.payloads(run.id)).not.toContain(KEY);

  for (const [wrong, cause] of [
    [{ TEMPORAL_API_KEY: 'another' }, /Wrong key/],
    [{ TEMPORAL_TLS_SERVER_CA_CERT_PATH: undefined }, /certificate/],
  ]) {
    const { code, stderr } = await project.clone({ ...env, ...wrong }).hive('worker');
    expect([code, stderr]).toEqual([1, expect.stringMatching(cause)]);
  }
});

test("a worker's agents and checks do not inherit Temporal's key", async () => {
  const { address, cert } = await startGate(mkdtempSync(join(tmpdir(), 'gate-')));
  const env = { TEMPORAL_ADDRESS: address, TEMPORAL_API_KEY: KEY, TEMPORAL_TLS_SERVER_CA_CERT_PATH: cert };
  const shows = 'echo "sees [$TEMPORAL_API_KEY]" >&2';
  const config = { checks: { test: 'node --test', shows } };
  const project = new TemporalProject(server, { config, turns: { executor: [{ ...MENDS, sh: shows }] } });
  await project.startWorker([], project.clone(env));
  expect((await project.run()).status).toBe('verified');
  for (const phase of ['executor', 'tester']) {
    expect((await project.hive('logs', '--phase', phase)).stdout).toMatch(/^sees \[\]$/m);
  }
});

async function checkup(project) {
  const { code, json } = await project.hive('doctor', '--json');
  return {
    code,
    ...Object.fromEntries(json.findings.map(({ subject, level, message }) => [subject, `${level}: ${message}`])),
  };
}

test('doctor says which workers there are, and what none of them takes', async () => {
  const project = new TemporalProject(server, {
    config: { agents: { far: { type: 'command', command: ['only-elsewhere'] } } },
  });
  expect(await checkup(project)).toMatchObject({
    code: 0,
    engine: `ok: Temporal at ${server.address}, queue ${project.queue}`,
    remote: expect.stringMatching(/^ok/),
    workers: expect.stringMatching(/^warning: None/),
    'agent far': 'warning: only-elsewhere was not found.',
  });
  await project.startWorker(['--agent', 'bob', '--agent', 'ann', '--no-checks']);
  // The server keeps its list of workers for a few seconds.
  const lacking = 'warning: No worker has the agent "cy". No worker runs checks.';
  await eventually(async () => expect((await checkup(project)).workers).toBe(lacking));
  await project.startWorker(['--agent', 'cy']);
  await eventually(async () => expect((await checkup(project)).workers).toMatch(/^ok: .*\(cy, checks\)/));
  expect(project.remoteRefs()).toBe('');
});

test('every one of many workers is listed', async () => {
  const project = new TemporalProject(server);
  const connection = await connectToTemporal(project.root, { type: 'temporal', address: server.address });
  const leave = new AbortController();
  const infos = Array.from({ length: 20 }, (_, n) => ({ name: `w${n}`, startedAt: '', agents: [], checks: true }));
  const listed = infos.map((info) => stayListed(connection, info, leave.signal));
  await eventually(async () => expect(await listWorkers(connection)).toHaveLength(20));
  leave.abort();
  await Promise.all(listed);
  expect(await listWorkers(connection)).toEqual([]);
  await connection.close();
});

test('doctor names a server that is away, and a remote that refuses', async () => {
  const away = new TemporalProject(server, { config: { engine: { address: `127.0.0.1:${await freePort()}` } } });
  expect(await checkup(away)).toMatchObject({ code: 1, engine: expect.stringMatching(/^problem: .*ECONNREFUSED/s) });
  const project = new TemporalProject(server);
  project.onPush('echo READ-ONLY; exit 1');
  expect(await checkup(project)).toMatchObject({ code: 1, remote: expect.stringMatching(/^problem: .*READ-ONLY/s) });
});

test('a waiting run is cancelled without its server, and Hive says what is left', async () => {
  const project = new TemporalProject(server, { config: { workflows: { own: ['executor', 'tester', 'approval'] } } });
  await project.startWorker();
  const { id } = await project.run('-w', 'own');
  project.configure({ engine: { address: `127.0.0.1:${await freePort()}` } });
  const { code, stderr } = await project.hive('cancel', id);
  expect([code, stderr]).toEqual([0, expect.stringContaining('Its workflow stays open')]);
});
