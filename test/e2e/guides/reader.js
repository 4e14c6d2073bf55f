// Someone who follows a guide. Each label must be on the page in that order, and each value and command is the page's own.
const assert = require('node:assert/strict');
const { exec } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { eventually } = require('../../support/browser/editor');
const { root } = require('../../support/node-red/node-red');
const { button, dialog, row } = require('../views/visitor');

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

class Reader {
  /** `picture` is given a name and the part of the page to show, wherever the guide has a picture. */
  constructor(guide, red, editor, picture = async () => {}) {
    Object.assign(this, { red, editor, picture, page: editor.page });
    this.text = fs.readFileSync(path.join(root, 'docs/guides', `${guide}.md`), 'utf8');
    this.labels = [...this.text.matchAll(/\*\*([^*]+)\*\*/g)].map(([, label]) => label);
    this.blocks = [...this.text.matchAll(/```\w+\n([^]*?)\s*```/g)].map(([, block]) => block.replace(/^ {3}/gm, ''));
    this.tray = this.page.locator('.red-ui-tray').last();
    this.detail = dialog(this.page, /^(Case|Record)/);
  }

  label(label) {
    const index = this.labels.indexOf(label);
    assert.ok(index >= 0, `“${label}” comes next in the guide`);
    this.labels.splice(0, index + 1);
    return label;
  }

  here(text) {
    return text.replaceAll('http://127.0.0.1:1880', this.red.url).replaceAll('/tmp/', `${this.red.userDir}/`);
  }

  value(value) {
    assert.ok(this.text.includes(`\`${value}\``), `The guide has \`${value}\``);
    return this.here(value);
  }

  async run(command = this.blocks.shift()) {
    return (await promisify(exec)(this.here(command))).stdout;
  }

  async newTab() {
    await this.page.locator('.red-ui-tab-button.red-ui-tabs-add a').click();
  }

  /** Drags nodes from the palette, and wires them in a row. */
  async row(types, y = 120) {
    const ids = [];
    for (const type of types) {
      ids.push(await this.editor.drop(type, 300 + ids.length * 180, y));
      if (ids.length > 1) await this.editor.wire(ids.at(-2), ids.at(-1));
    }
    return ids;
  }

  async edit(id, steps) {
    await this.page.locator(`[id="${id}"] .red-ui-flow-node`).dblclick();
    await this.page.locator('#node-dialog-ok').hover();
    await steps();
    await this.editor.close();
  }

  field(label) {
    const text = new RegExp(`^\\s*${this.label(label)}\\s*$`);
    // Some of Node-RED's own labels are not tied to their inputs, and it names an invalid input by its mistake.
    const beside = this.tray.locator('label', { hasText: text }).locator('+ input[type=text], + span > input');
    return this.tray.getByLabel(text).or(beside).filter({ visible: true });
  }

  async set(values) {
    for (const [label, value] of Object.entries(values)) {
      const field = this.field(label);
      if (await field.evaluate((input) => input.tagName === 'SELECT')) {
        await field.selectOption({ label: this.labels[0] === value ? this.label(value) : this.value(value) });
      } else await field.fill(this.value(value));
    }
  }

  unfold(label) {
    return this.tray.locator('summary', { hasText: this.label(label) }).click();
  }

  async connect(Name, URL) {
    await this.editor.addConfig(this.label('Connection'));
    await this.set({ Name, URL });
    assert.equal(await this.page.innerText('#node-config-dialog-ok'), this.label('Add'));
    await this.editor.closeConfig();
  }

  /** A button may have an icon before its label, and a count after it. */
  press(label, within = this.page) {
    return button(within, new RegExp(`^\\W*${escaped(this.label(label))}[\\s\\d]*(open cases?)?$`)).click();
  }

  confirm(label) {
    return button(this.page.getByRole('dialog').last(), label).click();
  }

  /** Node-RED would ask first about a node that is invalid, and so would the checker about a warning. */
  async deploy(route) {
    this.label('Deploy');
    await this.editor.deploy();
    await eventually(
      async () => (await this.red.get('routes')).items.find(({ name }) => name === route)?.state,
      'active',
    );
  }

  async openConsole() {
    await this.page.goto(`${this.red.url}/dispatch/`);
  }

  sees(key, status) {
    return row(this.page, key).getByText(status, { exact: true }).first().waitFor();
  }

  openRow(key) {
    return row(this.page, this.value(key)).first().click();
  }

  async closePanel(status = 'Resolved') {
    await this.detail.locator('.badge').getByText(status).waitFor();
    await this.page.keyboard.press('Escape');
    await this.detail.waitFor({ state: 'hidden' });
  }
}

module.exports = { Reader };
