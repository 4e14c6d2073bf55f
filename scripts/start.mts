// Starts Node-RED on 127.0.0.1 with the examples. Its settings, flows and store are kept in .demo/; delete that to start afresh.
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

const EXAMPLES = [
  'Web shop',
  'Customer and order',
  'Shopify to ERP',
  'Customer sync',
  'Order with steps',
  'Dashboard 2 pages',
];

const SETTINGS = `// npm start writes this file only if it is missing, so your changes stay.
module.exports = {
  uiHost: '127.0.0.1',
  uiPort: process.env.PORT || 1880,
  flowFile: 'flows.json',
  telemetry: { enabled: false, updateNotification: false },
  editorTheme: { tours: false, palette: { catalogues: [] } },
};
`;

const root = resolve(import.meta.dirname, '..');
const userDir = join(root, '.demo');
const port = Number((process.env.PORT ||= '1880'));
const url = `http://127.0.0.1:${port}`;
const require = createRequire(import.meta.url);

function prepareUserDir(): void {
  const link = join(userDir, 'node_modules', 'node-red-contrib-dispatch');
  mkdirSync(join(userDir, 'node_modules'), { recursive: true });
  // It has the credentials, and the key with which Node-RED encrypts them.
  chmodSync(userDir, 0o700);
  rmSync(link, { force: true });
  symlinkSync(root, link, 'junction');
  const settingsFile = join(userDir, 'settings.js');
  if (!existsSync(settingsFile)) writeFileSync(settingsFile, SETTINGS);
  const flowFile = join(userDir, 'flows.json');
  if (existsSync(flowFile)) return;
  const read = (name: string): { id: string; credentials?: object }[] =>
    JSON.parse(readFileSync(join(root, 'examples', `${name}.json`), 'utf8'));
  const nodes = EXAMPLES.flatMap(read);
  // Node-RED reads credentials from a file of their own. The examples' are those of their stand-ins.
  const credentials = Object.fromEntries(nodes.map((node) => [node.id, node.credentials]));
  writeFileSync(join(userDir, 'flows_cred.json'), JSON.stringify(credentials));
  writeFileSync(flowFile, JSON.stringify(nodes.map((node) => ({ ...node, credentials: undefined }))));
}

function printWelcome(): void {
  const order = (id: string, customer: string): string =>
    `curl -H 'content-type: application/json' -d '{"type":"order","id":"${id}","customer":"${customer}"}' ${url}/webshop`;
  console.log(`
  Editor     ${url}/
  Console    ${url}/dispatch/
  Dashboard  ${url}/dashboard/

  An order that is completed, one that needs a retry, and one that ends in Clarification:
  ${order('4711', 'C-100')}
  ${order('4712', 'C-100')}
  ${order('4713', 'nobody')}

  An order that goes through steps, and waits under Clarification for your approval:
  curl -H 'content-type: application/json' -d '{"id":"5001","customer":"Example Ltd","total":2400}' ${url}/sales-orders

  A signed Shopify order, which waits under Clarification for you to type its payment code and article numbers:
  curl -X POST ${url}/inject/shopify-new
`);
}

prepareUserDir();
process.argv.splice(2, Infinity, '--userDir', userDir, '--port', String(port));
(require('node-red') as { events: NodeJS.EventEmitter }).events.once('flows:started', () => setImmediate(printWelcome));
require('node-red/red.js');
