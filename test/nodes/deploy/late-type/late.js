// A node type that is missing until `POST /install-late`, which registers it as installing its package would.
module.exports = function (RED) {
  RED.httpAdmin.post('/install-late', (_request, response) => {
    RED.nodes.registerType('late', function (config) {
      RED.nodes.createNode(this, config);
    });
    response.sendStatus(204);
  });
};
