const assert = require('node:assert/strict');
const { editorSuite, equals, eventually, onTab, tab } = require('../../support/browser/editor');

const env = (values) => Object.entries(values).map(([name, value]) => ({ name, value, type: 'str' }));
const rules = ['OF_FLOW', 'OF_ALL', 'OF_PROCESS'].map((name) => equals(name, 'shop', `\${${name}}`, 'orders'));
const flows = (values, properties) => [
  tab('shop', { env: env(values) }),
  tab('empty'),
  { id: 'global', type: 'global-config', env: env({ OF_ALL: 'at' }) },
  ...onTab('shop', [
    { id: 'hook', type: 'http in', method: 'post', url: '/in', wires: [['d']] },
    { id: 'd', type: 'dispatch', rules, wires: [['ERP']], ...properties },
    { id: 'ERP', type: 'dispatch-route', wires: [['end']] },
    { id: 'end', type: 'dispatch-result' },
  ]),
];

describe('the editor: rules with values from the environment', () => {
  const suite = editorSuite({ env: { OF_PROCESS: 'ch' } });
  const lookUp = async (shop, place) =>
    (await suite.red.api('POST', 'lookup', { rules, payload: { shop }, ...place })).body.rule;

  it('tests them with the verdict of live traffic', async () => {
    const editor = await suite.show(flows({ OF_FLOW: 'de' }));
    await editor.open('d');
    for (const [shop, rule] of [
      ['de', 'OF_FLOW'],
      ['at', 'OF_ALL'],
      ['ch', 'OF_PROCESS'],
      ['${OF_FLOW}', null],
    ]) {
      await editor.test(JSON.stringify({ shop }));
      await eventually(() => editor.result(), new RegExp(`^\\s*${rule ?? 'No rule matches'}`));
      const { operation } = (await suite.red.post('/in', { shop })).body;
      assert.equal((await suite.red.get(`operations/${operation}`)).rule, rule);
    }
    assert.equal(await editor.page.innerText('#dispatch-wiring'), '');
  });

  it('gives a node that is not deployed the environment of its place', async () => {
    const group = { id: 'g', type: 'group', z: 'shop', nodes: [], env: env({ OF_FLOW: 'fr' }) };
    await suite.red.deploy([...flows({ OF_FLOW: 'de' }), group]);
    assert.equal(await lookUp('de', { node: 'new', flow: 'shop' }), 'OF_FLOW');
    assert.equal(await lookUp('fr', { node: 'new', flow: 'shop', group: 'g' }), 'OF_FLOW');
    assert.equal(await lookUp('at', { node: 'new', flow: 'empty' }), 'OF_ALL');
    assert.equal(await lookUp('de', { node: 'd', flow: 'empty' }), null);
    assert.equal(await lookUp('ch', {}), null);
  });

  it('takes a subflow’s environment from its instance', async () => {
    await suite.red.deploy([
      tab('shop'),
      { id: 'sub', type: 'subflow', name: 'sub', in: [], out: [], env: env({ OF_FLOW: 'unused' }) },
      ...onTab('sub', [{ id: 'inner', type: 'dispatch', rules }]),
      ...onTab('shop', [{ id: 'one', type: 'subflow:sub', env: env({ OF_FLOW: 'nl' }) }]),
    ]);
    assert.equal(await lookUp('nl', { node: 'inner', flow: 'sub' }), 'OF_FLOW');
  });

  it('marks the node for a failing saved test, until a deploy mends the environment', async () => {
    const tests = [{ name: 'German', payload: { shop: 'de' }, to: 'orders' }];
    const editor = await suite.show(flows({ OF_FLOW: 'dk' }, { tests }));
    await eventually(() => editor.marker('d'), /German/);
    await suite.red.deploy(flows({ OF_FLOW: 'de' }, { tests }));
    await eventually(() => editor.marker('d'), []);
  });
});
