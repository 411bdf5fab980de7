import { TOKEN_VARIABLES } from '../../base/process/withheld.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { accessForge, type ForgeAccess } from '../../orchestration/forges/connection.ts';
import { type DoctorContext, deadline } from './context.ts';
import { type Observation, ok, problem, warning } from './observation.ts';

async function examineToken(
  { address, findUpstream, forgeAt }: ForgeAccess,
  fault: typeof problem,
): Promise<Observation[]> {
  const upstream = await findUpstream();
  const forge = forgeAt(upstream);
  const { path } = await forge.repository();
  const findings = [
    ok('forge', `${address.site}/${path} (${address.type})${upstream ? `, from the fork ${address.path}` : ''}`),
  ];
  for (const { name, purpose, isOptional, isGranted } of forge.rights()) {
    const lacking = (): Observation =>
      (isOptional ? warning : fault)('token', `Hive cannot ${purpose}.`, `The token needs ${name}.`);
    const finding = await isGranted().then(
      (granted) => (granted ? undefined : lacking()),
      (error: unknown) =>
        warning('token', `Cannot tell whether Hive may ${purpose}. ${messageOf(error)}`, `The token needs ${name}.`),
    );
    if (finding) findings.push(finding);
  }
  return findings.length > 1 ? findings : [...findings, ok('token', 'it has the rights that Hive uses')];
}

/** The forge, the token's rights and the remote. Without `forge` in the configuration a run needs none, so faults only warn. */
export async function examineForge(context: DoctorContext): Promise<Observation[]> {
  const { config, cwd } = context;
  const hasToken = Object.values(TOKEN_VARIABLES).some((names) => names.some((name) => process.env[name]));
  if (!config.forge && !hasToken) return [];
  const fault = config.forge ? problem : warning;
  const failed = (error: unknown): Observation[] => [
    fault('forge', messageOf(error), 'Correct that to use issues and pull requests.'),
  ];
  let access: ForgeAccess;
  try {
    access = await accessForge(cwd, config, deadline(context));
  } catch (error) {
    // The token in the environment may be for other repositories.
    return error instanceof UsageError && !config.forge ? [] : failed(error);
  }
  const findings = await examineToken(access, fault).catch(failed);
  const { remote } = access.address;
  const receipts = await access.remote.tryReceiptRef().then(
    () => ok('receipts', `${remote} takes refs/hive/*`),
    (error: unknown) =>
      fault('receipts', access.hide(messageOf(error)), `Let this machine push to ${remote}, also under refs/hive/.`),
  );
  return [...findings, receipts];
}
