import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { maven } from '../../../services/proof/catalogue/maven.ts';
import { hostEnvironment } from '../../../support/host.ts';
import { condaInstall, installOnce, npmInstall } from '../../support/tools.ts';

const onHost = execa({ env: hostEnvironment, extendEnv: false });

export async function fromNpm(...packages) {
  const folder = await installOnce(packages.join('-').replaceAll('/', '-'), (into) => npmInstall(into, ...packages));
  return { path: join(folder, 'node_modules/.bin') };
}

const javascript = () => fromNpm('jest@30.5.2', 'mocha@12.0.3', 'vitest@4.1.12');

async function python() {
  const folder = await installOnce('pytest-8.4.2', async (into) => {
    await onHost('python3', ['-m', 'venv', into]);
    await onHost(join(into, 'bin/pip'), ['install', '--quiet', 'pytest==8.4.2', 'pytest-xdist==3.8.0']);
  });
  return { path: join(folder, 'bin') };
}

/** A Python, and a folder from which pip can install pytest and build a package without an index. */
export async function pythonWheels() {
  const python = join((await TOOLCHAINS.pytest()).path, 'python');
  const wheels = await installOnce('wheels-pytest-8.4.2', (into) =>
    onHost(python, [
      '-m',
      'pip',
      'download',
      '--quiet',
      '-d',
      into,
      'pytest==8.4.2',
      'pip==25.2',
      'setuptools==80.9.0',
      'wheel==0.45.1',
    ]),
  );
  return { python, wheels };
}

async function go() {
  // Only a cache: building the standard library once for each test would take minutes.
  const GOCACHE = await installOnce('go-cache', () => {});
  return { tools: ['go'], env: { GOCACHE, GOTOOLCHAIN: 'local', GOPROXY: 'off', CGO_ENABLED: '0' } };
}

async function rust() {
  const { stdout } = await onHost('rustc', ['--print', 'sysroot']);
  return { path: join(stdout, 'bin'), tools: ['cc', 'ld'], env: { CARGO_NET_OFFLINE: 'true' } };
}

/** Building the sample once fetches all that the tests need, which then run offline. */
async function java() {
  const folder = await installOnce('maven-surefire-3.5.2', async (into) => {
    for (const [path, text] of Object.entries(maven.files)) {
      mkdirSync(dirname(join(into, path)), { recursive: true });
      writeFileSync(join(into, path), text);
    }
    const options = [`-Dmaven.repo.local=${join(into, 'repository')}`, '-Dmaven.test.failure.ignore=true'];
    await onHost({ cwd: into })('mvn', ['-B', '-q', 'test', ...options]);
  });
  const MAVEN_OPTS = `-Dmaven.repo.local=${join(folder, 'repository')} -XX:TieredStopAtLevel=1`;
  return { tools: ['mvn', 'java', 'expr'], env: { MAVEN_OPTS } };
}

/** It takes JUnit from Maven's folder, and so runs offline. */
export async function gradle() {
  const [{ tools }, folder] = await Promise.all([
    java(),
    installOnce('gradle-9.3.1', (into) => condaInstall(join(into, 'env'), '--no-deps', 'gradle=9.3.1')),
  ]);
  return {
    path: join(folder, 'env/bin'),
    tools: [...tools, 'echo'],
    env: { JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1' },
    repository: join(folder, '../maven-surefire-3.5.2/repository'),
  };
}

export async function gradleRetryPlugin() {
  const folder = await installOnce('test-retry-1.6.6', (into) =>
    onHost({ cwd: into })('mvn', [
      '-B',
      '-q',
      `-Dmaven.repo.local=${join(into, 'repository')}`,
      'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy',
      '-Dartifact=org.gradle:test-retry-gradle-plugin:1.6.6',
      `-DoutputDirectory=${into}`,
    ]),
  );
  return join(folder, 'test-retry-gradle-plugin-1.6.6.jar');
}

export async function bun() {
  const name = `@oven/bun-${process.platform}-${process.arch.replace('arm64', 'aarch64')}`;
  const folder = await installOnce('bun-1.5.0', (into) => npmInstall(into, `${name}@1.5.0`));
  return { path: join(folder, 'node_modules', name, 'bin'), env: { DO_NOT_TRACK: '1' } };
}

/** Only the program is put on the PATH, and not the Python that it runs on. */
export async function fromPypi(name, version) {
  const folder = await installOnce(`${name}-${version}`, async (into) => {
    await onHost('python3', ['-m', 'venv', into]);
    await onHost(join(into, 'bin/pip'), ['install', '--quiet', `${name}==${version}`]);
    mkdirSync(join(into, 'alone'));
    symlinkSync(`../bin/${name}`, join(into, 'alone', name));
  });
  return { path: join(folder, 'alone') };
}

export async function newerNode(major) {
  const folder = await installOnce(`node-${major}`, (into) => condaInstall(join(into, 'node'), `nodejs=${major}`));
  return { path: join(folder, 'node/bin') };
}

/** For each runner: a folder for the front of the PATH, programs to link from this machine, and variables. */
export const TOOLCHAINS = {
  'node:test': async () => ({ tools: ['make'] }),
  mocha: javascript,
  jest: javascript,
  vitest: javascript,
  pytest: python,
  'go test': go,
  'cargo test': rust,
  Maven: java,
};

export function equip(project, { path }) {
  if (path) project.env.PATH = `${path}:${project.env.PATH}`;
  return project;
}

export async function nextest() {
  const [toolchain, folder] = await Promise.all([
    rust(),
    installOnce('nextest-0.9.132', (into) => condaInstall(join(into, 'env'), 'cargo-nextest=0.9.132')),
  ]);
  return { ...toolchain, path: `${toolchain.path}:${join(folder, 'env/bin')}` };
}

export async function djangoAndTox() {
  const folder = await installOnce('django-5.2.20-tox-4.71.1', async (into) => {
    await onHost('python3', ['-m', 'venv', into]);
    await onHost(join(into, 'bin/pip'), ['install', '--quiet', 'django==5.2.20', 'tox==4.71.1', 'pytest==8.4.2']);
  });
  return { path: join(folder, 'bin') };
}

/** One that tells of calls, as Python does since 3.12. */
export async function newerPython() {
  const folder = await installOnce('python-3.13-pytest-8.4.2', async (into) => {
    await condaInstall(join(into, 'env'), 'python=3.13', 'pip');
    await onHost(join(into, 'env/bin/python'), ['-m', 'pip', 'install', '--quiet', 'pytest==8.4.2']);
  });
  return { path: join(folder, 'env/bin') };
}
