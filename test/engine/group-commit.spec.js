const assert = require('node:assert/strict');
const sinon = require('sinon');
const { GroupCommit } = require('../../dist/lib/engine/commit/group-commit');

describe('A deferrable command', () => {
  let clock, commits, sent;
  const turns = async () => {
    for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate);
  };
  beforeEach(() => {
    clock = sinon.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    sent = [];
    const thread = {
      async perform({ commit }) {
        sent.push(commit.map(({ input }) => input.id));
        await new Promise(setImmediate);
        return { results: commit.map(({ input }) => ({ value: input.id })) };
      },
    };
    commits = new GroupCommit(thread, { compose: (commands) => commands, committed() {} }, false);
  });
  afterEach(() => clock.restore());

  it('shares the next commit, also if it comes during another', async () => {
    const first = commits.submit('settle', { id: 1 });
    await new Promise(setImmediate);
    const deferred = commits.submit('settle', { id: 2 }, { deferrable: true });
    await first;
    await turns();
    assert.deepEqual(await Promise.all([deferred, commits.submit('accept', { id: 3 })]), [2, 3]);
    clock.runAll();
    await turns();
    assert.deepEqual(sent, [[1], [2, 3]]);
  });

  for (const [when, happen] of [
    ['no other comes', () => clock.runAll()],
    ['the engine closes', () => commits.close()],
  ]) {
    it(`gets a commit of its own when ${when}`, async () => {
      const deferred = commits.submit('settle', { id: 1 }, { deferrable: true });
      await turns();
      assert.deepEqual(sent, []);
      happen();
      assert.equal(await deferred, 1);
    });
  }
});
