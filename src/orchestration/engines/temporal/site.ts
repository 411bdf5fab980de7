import { Client, Connection, type DataConverter } from '@temporalio/client';
import { type ClientConnectConfig, loadClientConnectConfig } from '@temporalio/envconfig';
import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime } from '@temporalio/worker';
import { withhold } from '../../../base/process/withheld.ts';
import { EnvironmentError, messageOf, UsageError } from '../../../core/errors.ts';
import type { TemporalSettings } from '../../../services/config/schema.ts';
import { parcelCodec } from './codec.ts';
import { Depot } from './depot.ts';

const CREDENTIAL = /^TEMPORAL_(API_KEY|CODEC_AUTH|TLS_CLIENT_|GRPC_META_)/;
const CONNECT_MS = 5000;

/** Where the machines of one project meet: a namespace of a Temporal server, and a git remote. */
export interface Site {
  address: string;
  /** `engine.queue`, or its default. */
  queue: string;
  depot: Depot;
  client: Client;
  /** What every Temporal worker of this process is made with. */
  forWorkers: { connection: NativeConnection; namespace: string; dataConverter: DataConverter };
  /** Called when a large payload cannot go through the remote. */
  onParcelFailure?(error: unknown): void;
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
  const logging = { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} };
  // Hive tells of each failure itself, and decides what a signal does.
  const logger = new DefaultLogger('ERROR', () => {});
  try {
    Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging } });
  } catch {
    // It is installed already, perhaps by the program that uses Hive as a library.
  }
}

function reasonOf(error: unknown): string {
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
  return `${messageOf(error).replace(/ *Resolution note: *$/, '')}${cause}`;
}

/** Rejects unless the server answers, and lets this machine use the namespace. */
export async function openSite(root: string, settings: TemporalSettings): Promise<Site> {
  const depot = await Depot.open(root, settings.remote ?? 'origin');
  const profile = loadProfile();
  const address = settings.address ?? profile.connectionOptions.address ?? 'localhost:7233';
  const namespace = settings.namespace ?? profile.namespace ?? 'default';
  const options = { ...profile.connectionOptions, address };
  withhold(Object.keys(process.env).filter((name) => CREDENTIAL.test(name)));

  // Without the retrying interceptor, since Hive says when it waits for the server.
  const calls = Connection.lazy({
    ...options,
    interceptors: [],
    channelArgs: { 'grpc.max_reconnect_backoff_ms': 2000 },
  });
  try {
    await calls.withDeadline(Date.now() + CONNECT_MS, () => calls.workflowService.describeNamespace({ namespace }));
    // Not earlier: a runtime that has never had a connection keeps the process alive.
    installRuntime();
    const connection = await NativeConnection.connect(options);
    const dataConverter = { payloadCodecs: [parcelCodec(depot, (error) => site.onParcelFailure?.(error))] };
    const site: Site = {
      address,
      queue: settings.queue ?? `hive-${depot.name}`,
      depot,
      client: new Client({ connection: calls, namespace, dataConverter }),
      forWorkers: { connection, namespace, dataConverter },
      async close() {
        await calls.close();
        await connection.close();
      },
    };
    return site;
  } catch (error) {
    await calls.close();
    throw new EnvironmentError(`Cannot use Temporal at ${address} (namespace "${namespace}"): ${reasonOf(error)}`);
  }
}
