import { join } from 'node:path';
import { readIfPresent } from '../../workspace/files.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { bun } from './bun.ts';
import { nodeCheck, nodeSetup } from './detect.ts';
import { language } from './language.ts';
import { nodeRunners } from './runner.ts';
import { tap } from './tap.ts';
import { graftPackageJson } from './test-settings.ts';

export const node: Ecosystem = {
  name: 'node',
  sources: Object.keys(language.grammars),
  manifests: ['package.json'],
  lockfiles:
    'package-lock.json npm-shrinkwrap.json pnpm-*.yaml yarn.lock bun.lock* .npmrc .yarnrc* .pnpmfile.* patches/**'.split(
      ' ',
    ),
  testSettings: [
    // Runners, and what they load before the tests.
    '{jest,vitest,playwright,cypress,karma,ava,wdio}[.-]{,*.}{conf,config,setup,workspace,preset}.*',
    '{setupTests,setup-tests,test-setup,test.setup,vite.config,babel.config}.*',
    '.{mocharc,taprc,nycrc,c8rc,babelrc,swcrc}{,.*}',
    '{mocha.opts,node.config.json,[jt]sconfig{,.*}.json}',
    // What starts them.
    '.{npmrc,yarnrc,yarnrc.yml,pnpmfile.cjs}',
    '{bunfig.toml,turbo.json,nx.json,lerna.json,node_modules/.bin/*}',
    // Linters are checks too.
    '.{eslint,prettier,stylelint}{rc,rc.*,ignore}',
    '{{eslint,prettier,stylelint}.config.*,biome.json,biome.jsonc}',
  ],
  checkOf: nodeCheck,
  setupOf: nodeSetup,
  manifestGrafts: { 'package.json': graftPackageJson },
  runners: [nodeRunners, bun, tap],
  selectable: /\.[cm]?[jt]sx?$/,
  language,
  // Only that of a type check. After a build, it would keep tsc from writing again the output that Hive has removed.
  cachesOf: (checkout, { files }) =>
    [...files]
      .filter((path) => /(^|\/)tsconfig[\w.-]*\.json$/.test(path))
      .map((path) => path.replace(/json$/, 'tsbuildinfo'))
      .filter((path) => readIfPresent(join(checkout, path))?.includes('"affectedFilesPendingEmit"')),
};
