// Nodes in the styles that other packages are written in. Each works for `msg.payload.wait` milliseconds.
module.exports = function (RED) {
  const later = (msg, work) => setTimeout(() => work(), msg.payload?.wait ?? 20);
  const styles = {
    'old-style': (node) => (msg) => later(msg, () => (msg.payload.fail ? node.error('boom', msg) : node.send(msg))),
    'old-style-fresh': (node) => (msg) => later(msg, () => node.send({ _msgid: msg._msgid, payload: msg.payload })),
    'old-style-sink': () => (_msg) => {},
    'fails-later-sink': (node) => (msg) => later(msg, () => msg.payload.fail && node.error('Connection lost')),
    'ignores-done': () => (msg, send, _done) => later(msg, () => send({ payload: msg.payload })),
    'ignores-done-sink': () => (_msg, _send, _done) => {},
    'done-on-error': () => (msg, send, done) =>
      later(msg, () => (msg.payload.fail ? done(new Error('boom')) : send(msg))),
    'calls-done-sink': () => (msg, _send, done) => later(msg, () => done(msg.payload.fail && new Error('boom'))),
    'fails-later-pooled': (node) => {
      const queue = [];
      const timer = setInterval(() => queue.splice(0).some(({ fail }) => fail) && node.error('Connection lost'), 50);
      node.on('close', () => clearInterval(timer));
      return (msg) => queue.push(msg.payload);
    },
    'mentions-done': () => (msg, send, done) => later(msg, () => (msg.payload.never ? done() : send(msg))),
    'sets-error': () => (msg, send, done) => {
      send({ ...msg, error: 'boom' });
      done();
    },
  };
  for (const [type, handlerFor] of Object.entries(styles)) {
    RED.nodes.registerType(type, function (config) {
      RED.nodes.createNode(this, config);
      this.on('input', handlerFor(this));
    });
  }
};
