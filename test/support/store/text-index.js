/** Brings the text index up to date at once. `engine` may be a clockwork. */
async function indexAll(engine) {
  while (await engine.commit('indexTexts', { rest: 0 }));
}

module.exports = { indexAll };
