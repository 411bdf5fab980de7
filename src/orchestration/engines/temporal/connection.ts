import { Client, Connection } from '@temporalio/client';
import { type ClientConnectConfig, loadClientConnectConfig } from '@temporalio/envconfig';
import { DefaultLogger, NativeConnection, Runtime, Worker, type WorkerOptions } from '@temporalio/worker';
import { withhold } from '../../../base/process/withheld.ts';
import { EnvironmentError, messageOf, UsageError } from '../../../core/errors.ts';
import type { TemporalSettings } from '../../../services/config/schema.ts';
import { GitTransport } from './git-transport.ts';
import { payloadCodec } from './payload-codec.ts';

const CREDENTIAL = /^TEMPORAL_(API_KEY|CODEC_AUTH|TLS_CLIENT_|GRPC_META_)/;
const CONNECT_MS = 5000;
const RECONNECT_SOON = { 'grpc.max_reconnect_backoff_ms': 2000 };

/** What the machines of one project share: a namespace of a Temporal server, and a git remote. */
export interface TemporalConnection {
  address: string;
  /** `engine.queue`, or its default. */
  queue: string;
  transport: GitTransport;
  client: Client;
  /** Fires with the error of the first SDK worker that fails. */
  broken: AbortSignal;
  /** These are called when a large payload cannot go through the remote. */
  payloadFailureListeners: Set<(error: unknown) => void>;
  /** Starts an SDK worker. The returned function stops its polling, and waits for its activities to end. */
  startWorker(options: WorkerOptions): Promise<() => Promise<void>>;
  close(): Promise<void>;
}

function loadProfile(): ClientConnectConfig {
  try {
    return loadClientConnectConfig();
  } catch (error) {
    throw new UsageError(`Temporal's own settings (TEMPORAL_* and temporal.toml): ${messageOf(error)}`);
  }
}

function installRuntime(): void {
  const logging = { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } as const;
  // Hive reports each failure itself, and decides what a signal does.
  const logger = new DefaultLogger('ERROR', () => {});
  try {
    Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging } });
  } catch {
    // It is installed already, perhaps by the program that uses Hive as a library.
  }
}

export async function connect(root: string, settings: TemporalSettings): Promise<TemporalConnection> {
  const transport = await GitTransport.open(root, settings.remote ?? 'origin');
  const profile = loadProfile();
  const address = settings.address ?? profile.connectionOptions.address ?? 'localhost:7233';
  const namespace = settings.namespace ?? profile.namespace ?? 'default';
  const options = { ...profile.connectionOptions, address };
  withhold(Object.keys(process.env).filter((name) => CREDENTIAL.test(name)));

  // The SDK's retrying interceptor is left out, so that Hive can say when it waits for the server.
  const calls = Connection.lazy({ ...options, interceptors: [], channelArgs: RECONNECT_SOON });
  let connection: NativeConnection;
  try {
    await calls.withDeadline(Date.now() + CONNECT_MS, () => calls.workflowService.describeNamespace({ namespace }));
    // A runtime that has never had a connection keeps the process alive, so it is not installed earlier.
    installRuntime();
    connection = await NativeConnection.connect(options);
  } catch (error) {
    await calls.close();
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    const reason = `${messageOf(error).replace(/ *Resolution note: *$/, '')}${cause}`;
    throw new EnvironmentError(`Cannot use Temporal at ${address} (namespace "${namespace}"): ${reason}`);
  }

  const broken = new AbortController();
  const payloadFailureListeners = new Set<(error: unknown) => void>();
  const dataConverter = { payloadCodecs: [payloadCodec(transport, payloadFailureListeners)] };
  return {
    address,
    queue: settings.queue ?? `hive-${transport.name}`,
    transport,
    client: new Client({ connection: calls, namespace, dataConverter }),
    broken: broken.signal,
    payloadFailureListeners,
    async startWorker(own) {
      const worker = await Worker.create({ connection, namespace, dataConverter, ...own });
      const ended = worker.run().catch((error: unknown) => {
        broken.abort(new EnvironmentError(`The connection to Temporal failed: ${messageOf(error)}`));
      });
      return () => {
        if (worker.getState() === 'RUNNING') worker.shutdown();
        return ended;
      };
    },
    async close() {
      await calls.close();
      await connection.close();
    },
  };
}
