const { files, orders, sync, waits } = require('./building');
const { clerk, goLive } = require('./running');

/** Each page of docs/guides, with the examples that it asks for, and how to follow it. */
module.exports = {
  orders: { examples: ['Web shop'], follow: orders },
  waits: { examples: ['Order with steps'], follow: waits },
  sync: { examples: ['Customer sync'], follow: sync },
  files: { examples: ['Web shop'], follow: files },
  clerk: { examples: ['Web shop', 'Order with steps', 'Shopify to ERP'], follow: clerk },
  'go-live': { examples: ['Web shop'], follow: goLive },
};
