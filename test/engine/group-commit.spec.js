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

describe('A commit of writes alone', () => {
  let commits, sent, isStored;
  const write = (operation, state = {}) => [
    { write: { operation, name: 'a', status: 'sent', state, request: 'order', reply: null }, attempt: 1, route: 'r' },
  ];
  beforeEach(() => {
    [sent, isStored] = [[], true];
    const thread = {
      async perform({ commit, writes }) {
        sent.push(writes ? writes.changes.map(([operation]) => operation) : commit.map(({ name }) => name));
        await new Promise(setImmediate);
        return writes ? isStored : { results: commit.map(() => ({ value: 'whole' })) };
      },
    };
    commits = new GroupCommit(thread, { compose: (commands) => commands, committed() {} }, false);
  });

  it('takes the replies before it, and passes a settlement that can wait', async () => {
    const deferred = [
      commits.submit('updateWrite', write(1), { deferrable: true }),
      commits.submit('settle', {}, { deferrable: true }),
    ];
    assert.deepEqual(await commits.submit('beginWrite', write(2)), {});
    await Promise.all(deferred);
    assert.deepEqual(sent, [[1, 2], ['settle']]);
  });

  it('waits for the writes that the next turns bring', async () => {
    const first = commits.submit('beginWrite', write(1));
    await new Promise(setImmediate);
    await new Promise(setImmediate);
    await Promise.all([first, commits.submit('beginWrite', write(2))]);
    assert.deepEqual(sent, [[1, 2]]);
  });

  it('stays one while settlements gather, which then follow it at once', async () => {
    const clock = sinon.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    const commitWrite = (operation) =>
      commits.submit('beginWrite', write(operation)).then(() => new Promise(setImmediate));
    try {
      await commitWrite(1);
      const settled = commits.submit('settle', {}, { deferrable: true });
      for (const operation of [2, 3]) {
        clock.tick(15);
        await commitWrite(operation);
      }
      await settled;
      assert.deepEqual(sent, [[1], [2], [3], ['settle']]);
    } finally {
      clock.restore();
    }
  });

  it('goes before new messages, which follow at once', async () => {
    await Promise.all([commits.submit('accept', {}), commits.submit('beginWrite', write(1))]);
    assert.deepEqual(sent, [[1], ['accept']]);
  });

  it('does not pass a settlement that somebody waits for', async () => {
    await Promise.all([commits.submit('settle', {}), commits.submit('beginWrite', write(1))]);
    assert.deepEqual(sent, [['settle', 'beginWrite']]);
  });

  it('does not pass a reply that needs a whole commit', async () => {
    void commits.submit('updateWrite', write(1, { alias: 'x' }), { deferrable: true });
    await commits.submit('beginWrite', write(2));
    assert.deepEqual(sent, [['updateWrite', 'beginWrite']]);
  });

  it('leaves the write of an attempt that has ended to a whole commit', async () => {
    isStored = false;
    assert.equal(await commits.submit('beginWrite', write(1)), 'whole');
    assert.deepEqual(sent, [[1], ['beginWrite']]);
  });
});
