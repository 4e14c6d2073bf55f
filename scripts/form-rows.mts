// Writes out the rows of a node's form in Node-RED's markup. A form has `<name-row />`, `<text-row>` and `<select-row>`.

/** `name` is the node's property and `icon` one of Font Awesome's. The others are keys of the locale file. */
type Row = Partial<Record<'name' | 'icon' | 'label' | 'placeholder' | 'unit' | 'hint', string>>;

const ROW = /<(name|text|select)-row([^>]*?)(?:\/>|>([^]*?)<\/\1-row>)/g;
const NAME = 'node-red:common.label.name';
const NAME_ROW: Row = { name: 'name', icon: 'tag', label: NAME, placeholder: NAME };

function control(kind: string, { name, placeholder, unit }: Row): string {
  if (kind === 'select') return `<select id="node-input-${name}"></select>`;
  const input = `<input type="text" id="node-input-${name}"${placeholder ? ` data-i18n="[placeholder]${placeholder}"` : ''} />`;
  return unit
    ? `<div class="dispatch-amount">${input} <span class="dispatch-muted" data-i18n="${unit}"></span></div>`
    : input;
}

/** What a row's element contains goes below its control. */
export const withRows = (form: string): string =>
  form.replace(ROW, (_, kind: string, attributes: string, content: string = '') => {
    const given = Array.from(attributes.matchAll(/(\w+)="([^"]*)"/g), (match) => match.slice(1));
    const row: Row = kind === 'name' ? NAME_ROW : Object.fromEntries(given);
    const { name, icon, label = `${name}.label`, hint } = row;
    return `<div class="form-row">
      <label for="node-input-${name}"><i class="fa fa-${icon}"></i> <span data-i18n="${label}"></span></label>
      ${control(kind, row)}
      ${hint ? `<div class="dispatch-hint" data-i18n="${hint}"></div>` : ''}${content}
    </div>`;
  });
