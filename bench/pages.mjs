import { readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import which from 'which';
import { HIVE, here, medians, repositoryOf, scratch, time, write } from './support.mjs';

const PATHS = ['/1', '/2', '/3', '/4', '/5'];
const SERVER = `const server = require('node:http').createServer(({ url }, response) => {
  const row = '<tr><td>Item ' + url + '<td>' + (url === '/1' ? require('./label.js') : 'Buy');
  response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Shop</h1><table>' + row.repeat(40));
}).listen(process.env.HIVE_PORT, () => console.log(String(server.address().port)));
`;

/** Five pages, of which one changes. Hive's figure is the part of its tester that it calls "the application". */
export function pages() {
  const browser = which.sync('chromium');
  // The browser's launcher is a shell script that needs the system's tools.
  const more = { PATH: `${scratch('bin')}:${dirname(browser)}` };
  const app = { start: 'node server.js', pages: PATHS, browser };
  const config = { checks: { test: 'exit 0' }, limits: { mutants: 0 }, app };
  const files = (label) => ({
    'hive.yaml': JSON.stringify(config),
    'server.js': SERVER,
    'label.js': `module.exports = '${label}';`,
  });
  const [folder, before, after] = ['Buy', 'Buy', 'Order'].map((label, n) => repositoryOf(`pages-${n}`, files(label)));
  let round = 0;
  let pictureOfBase;
  const check = (isBaseNew) => () => {
    if (isBaseNew) {
      write(folder, { ...files('Buy'), 'round.txt': `${round}` });
      time(folder, ['sh', '-c', 'git add -A && git commit -qm Next']);
    }
    write(folder, files(`Order ${round++}`));
    time(folder, ['sh', '-c', `node "$0" check --json > ${scratch('pages.json')}`, HIVE], more);
    const { steps, proof } = JSON.parse(readFileSync(scratch('pages.json'), 'utf8'));
    if (proof.pages.filter(({ changed }) => changed !== false).length !== 1) throw new Error('Not one page changed');
    // Each picture that is taken is written anew, also where the store has its like.
    const { ino } = statSync(proof.pages[0].before);
    if (!isBaseNew && ino !== pictureOfBase) throw new Error('A picture of the cached base was taken again');
    pictureOfBase = ino;
    return steps[0].parts.find(({ what }) => what === 'the application').ms;
  };
  const plain = () => time(after, ['node', here('pages-plain.mjs'), browser, PATHS.join(), before, after], more);
  const [cold, cached, least] = medians([check(true), check(false), plain], 5);
  for (const [what, ms] of Object.entries({ 'a new base': cold, 'a cached base': cached }))
    console.log(
      `five pages with ${what}: ${ms.toFixed(0)} ms, ${(ms / least).toFixed(2)} times plain Playwright (${least.toFixed(0)} ms)`,
    );
}
