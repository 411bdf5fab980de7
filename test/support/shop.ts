import which from 'which';
import { hostEnvironment } from './host.ts';
import { GREEN } from './samples.ts';

/** Serves the files in `pages`, and notes each request. `{{code}}` in a page is run on the server. */
const SERVER = `const fs = require('node:fs');
require('node:http').createServer(({ url, headers }, response) => {
  fs.appendFileSync(process.env.HOME + '/requests', url + '\\n');
  if (process.env.ONLY_HOST && !headers.host.startsWith(process.env.ONLY_HOST)) return response.writeHead(400).end();
  const file = 'pages' + (url === '/' ? '/home' : url) + '.html';
  try {
    const page = fs.existsSync(file) && fs.readFileSync(file, 'utf8').replace(/{{(.*?)}}/g, (_, code) => eval(code));
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/html' }).end(page || 'No such page');
  } catch (error) {
    console.error(error.message);
    response.writeHead(500).end('Broken');
  }
}).listen(process.env.HIVE_PORT, '127.0.0.1');
`;

export const CART = '<h1>Cart</h1><button>Pay</button>';
export const HIDDEN_BUTTON = { 'pages/cart.html': CART.replace('<button', '<button hidden') };
export const SHOP = {
  ...GREEN,
  'server.js': SERVER,
  'pages/home.html': '<h1>At {{headers.host}}</h1>',
  'pages/cart.html': CART,
};
export const APP = { start: 'node server.js', pages: ['/', '/cart'] };

/** The tests' own PATH has no browser. */
export const inBrowser = (app) => ({ ...APP, browser: which.sync('chromium', { path: hostEnvironment.PATH }), ...app });
