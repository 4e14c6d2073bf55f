// The orders and rules that every contender gets.
const OUTPUTS = 10;

/** About 1 KB as JSON. It matches rule number `index` and no earlier one. */
function order(index, id = index) {
  return {
    id: `SO-${id}`,
    type: `type-${index}`,
    region: index % 2 ? 'EU' : 'US',
    total: 100 * index + 50,
    customer: { number: 'C-100', name: 'Example Trading', email: 'orders@example.org', city: 'Bremen', country: 'DE' },
    lines: Array.from({ length: 8 }, (_, line) => ({
      sku: `SKU-${1000 + line}`,
      text: 'Hexagon bolt M8 x 40, galvanised, pack of 100',
      qty: line + 1,
      price: 12.5,
    })),
  };
}

/** Returns the function that gives the nth order as JSON of about so many bytes. */
function orderText(bytes = 1000) {
  const { lines, ...head } = order(1, '#');
  const many = times(Math.max(lines.length, Math.floor(bytes / 96)), (line) => ({
    ...lines[line % lines.length],
    sku: `SKU-${line}`,
  }));
  const parts = JSON.stringify({ ...head, lines: many }).split('#');
  return (number) => parts.join(number);
}

const CONDITIONS = {
  equality: (index) => [{ field: 'type', op: 'eq', value: `type-${index}` }],
  three: (index) => [
    { field: 'type', op: 'eq', value: `type-${index}` },
    { field: 'region', op: 'eq', value: index % 2 ? 'EU' : 'US' },
    { field: 'total', op: 'gt', value: String(100 * index) },
  ],
  range: (index) => [{ field: 'total', op: 'lt', value: String(100 * (index + 1)) }],
  xml: (index) => [{ field: '/Invoice/InvoiceTypeCode', op: 'eq', value: `type-${index}` }],
};

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const outputOf = (index) => index % OUTPUTS;
const rules = (kind, count) =>
  times(count, (index) => ({ id: `r${index}`, to: `out${outputOf(index)}`, when: [CONDITIONS[kind](index)] }));

/** The rules that a row of messages match, spread evenly and out of step with the outputs. */
const picks = (ruleCount, count) => times(count, (index) => (index * 7919) % ruleCount);

/** A UBL invoice of about 10 KB. */
function invoice(index) {
  const party = (name) => `<cac:Party><cac:PartyName><cbc:Name>${name}</cbc:Name></cac:PartyName><cac:PostalAddress>
    <cbc:StreetName>Hafenstraße 1</cbc:StreetName><cbc:CityName>Bremen</cbc:CityName></cac:PostalAddress></cac:Party>`;
  const line = (
    number,
  ) => `<cac:InvoiceLine><cbc:ID>${number}</cbc:ID><cbc:InvoicedQuantity unitCode="EA">4</cbc:InvoicedQuantity>
    <cbc:LineExtensionAmount currencyID="EUR">50.00</cbc:LineExtensionAmount><cac:Item><cbc:Name>Hexagon bolt M8 x 40</cbc:Name>
    <cac:SellersItemIdentification><cbc:ID>SKU-${number}</cbc:ID></cac:SellersItemIdentification></cac:Item>
    <cac:Price><cbc:PriceAmount currencyID="EUR">12.50</cbc:PriceAmount></cac:Price></cac:InvoiceLine>`;
  const ubl = 'urn:oasis:names:specification:ubl:schema:xsd';
  return `<?xml version="1.0" encoding="UTF-8"?>
  <Invoice xmlns="${ubl}:Invoice-2" xmlns:cac="${ubl}:CommonAggregateComponents-2" xmlns:cbc="${ubl}:CommonBasicComponents-2">
    <cbc:ID>R-${index}</cbc:ID><cbc:IssueDate>2026-03-01</cbc:IssueDate><cbc:InvoiceTypeCode>type-${index}</cbc:InvoiceTypeCode>
    <cac:AccountingSupplierParty>${party('Example Supplies')}</cac:AccountingSupplierParty>
    <cac:AccountingCustomerParty>${party('Example Trading')}</cac:AccountingCustomerParty>${times(20, line).join('\n')}
  </Invoice>`;
}

module.exports = { OUTPUTS, invoice, order, orderText, outputOf, picks, rules, times };
