// Random flows of core nodes. A flow is a tree of blocks; each block is built between an entry and the next node.
const fc = require('fast-check');
const {
  branch,
  call,
  delay,
  fn,
  fork,
  httpIn,
  join,
  node,
  result,
  route,
  split,
} = require('../../support/flows/flows');

const LEAVES = ['call', 'call', 'call', 'fresh', 'async', 'later', 'delay', 'switch', 'link'];
const WRAPPERS = ['deadEnd', 'fanOut', 'split', 'splitJoin', 'loop', 'linkCall', 'subflow', 'caught'];

const { chain } = fc.letrec((tie) => ({
  chain: fc.array(tie('block'), { minLength: 1, maxLength: 3 }),
  block: fc.oneof(
    { maxDepth: 3, depthSize: 'medium', depthIdentifier: 'flow' },
    { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom(...LEAVES), wait: fc.nat(12) }) },
    { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom(...WRAPPERS), inner: tie('chain') }) },
    { weight: 1, arbitrary: fc.record({ kind: fc.constant('branches'), inner: tie('chain'), other: tie('chain') }) },
  ),
}));

/** For each message that enters: how many calls a correct run makes, and how many messages leave. */
function measure(blocks) {
  let [calls, messages] = [0, 1];
  for (const { kind, inner, other } of blocks) {
    const [a, b] = [measure(inner ?? []), measure(other ?? [])];
    const [own, leaving] = {
      call: [1, 1],
      deadEnd: [a.calls, 1],
      caught: [a.calls, 1],
      branches: [a.calls + b.calls, a.messages + b.messages],
      fanOut: [2 * a.calls, 2 * a.messages],
      split: [2 * a.calls, 2 * a.messages],
      splitJoin: [2 * a.calls, 1],
      loop: [a.calls * (1 + a.messages), a.messages ** 2],
    }[kind] ?? [a.calls, a.messages];
    calls += messages * own;
    messages *= leaving;
  }
  return { calls, messages };
}

/** An automatic Join and a link call need exactly one message back for each that they wait for. */
const isSound = (blocks) =>
  blocks.every(({ kind, inner = [], other = [] }) => {
    const needsOne = kind === 'splitJoin' || kind === 'linkCall';
    return isSound(inner) && isSound(other) && (!needsOne || measure(inner).messages === 1);
  });

const flows = chain.filter((blocks) => {
  const { calls, messages } = measure(blocks);
  return calls > 0 && calls <= 24 && messages <= 16 && isSound(blocks);
});

/** What a Function that makes a new message must copy for the flow to work. */
const KEPT = 'parts: msg.parts, _linkSource: msg._linkSource, rounds: msg.rounds, turn: msg.turn';
const renewed = `Object.fromEntries(Object.entries({ ${KEPT}, payload: 0 }).filter(([, value]) => value !== undefined))`;

/** The nodes of a flow behind the route `name`, on a tab of that name. Each call tells the target whose it is. */
function build(name, blocks, target) {
  const nodes = [{ id: name, type: 'tab' }];
  let count = 0;
  const id = () => `${name}n${++count}`;

  /** Returns the id of the first node. A timer that nothing waits for cannot be seen, so `later` needs a way to an end. */
  function buildChain(chain, to, z, toEnd) {
    return chain.reduceRight((next, block) => buildBlock(block, next, z, toEnd), to);
  }

  function buildBlock({ kind, wait, inner, other }, to, z, toEnd) {
    const add = (made) => nodes.push({ ...made, z }) && made.id;
    const inside = (next, blocks = inner) => buildChain(blocks, next, z, toEnd);
    const listOfTwo = (next) => add(fn(id(), 'msg.payload = [1, 2]; return msg', add(split(id(), next))));
    const [own, second] = [id(), id()];
    switch (kind) {
      case 'call':
        return add(call(own, `${target}/${name}/{{dispatch.key}}/${wait}/{{turn}}`, to, { method: 'GET' }));
      case 'fresh':
        return add(fn(own, `return ${renewed}`, to));
      case 'async':
        return add(fn(own, `await new Promise((r) => setTimeout(r, ${wait})); return ${renewed}`, to));
      case 'later':
        return add(fn(own, `setTimeout(() => { node.send(msg); ${toEnd ? '' : 'node.done();'} }, ${wait})`, to));
      case 'delay':
        return add(delay(own, wait, to));
      case 'switch':
        return add(
          branch(own, 'language', [
            ['de', []],
            ['else', to],
          ]),
        );
      case 'link':
        add(node(second, 'link in', { to }));
        return add(node(own, 'link out', { mode: 'link', links: [second], wires: [] }));
      case 'deadEnd':
        return add(
          fork(own, buildChain(inner, add(node(second, 'debug', { active: false, wires: [] })), z, false), to),
        );
      case 'branches':
        return add(fork(own, inside(to), inside(to, other)));
      case 'fanOut':
        return add(fn(own, 'return [[RED.util.cloneMessage(msg), msg]]', inside(to)));
      case 'split':
        return listOfTwo(inside(to));
      case 'splitJoin':
        return listOfTwo(inside(add(join(own, to))));
      case 'loop': {
        const code = `const n = msg.rounds?.${own} ?? 0; msg.turn = (msg.turn ?? 0) + 1; msg.rounds = { ...msg.rounds, ${own}: (n + 1) % 3 }; return n < 2 ? [msg] : [null, msg]`;
        return add(fn(own, code, [], { outputs: 2, wires: [[inside(own)], [to]] }));
      }
      case 'linkCall':
        add(node(second, 'link in', { to: inside(add(node(id(), 'link out', { mode: 'return', wires: [] }))) }));
        return add(node(own, 'link call', { links: [second], timeout: '60', to }));
      case 'subflow': {
        const exit = id();
        nodes.push({ ...fork(exit), z: second });
        const first = buildChain(inner, exit, second, toEnd);
        nodes.push({
          id: second,
          type: 'subflow',
          name: second,
          in: [{ wires: [{ id: first }] }],
          out: [{ wires: [{ id: exit, port: 0 }] }],
        });
        return add(node(own, `subflow:${second}`, { to }));
      }
      case 'caught':
        // On a dead end, its result node would be the only one to see an earlier failure, and would rightly lift it.
        if (!toEnd) return buildBlock({ kind: 'deadEnd', inner }, to, z, toEnd);
        // A side branch throws on purpose. One Catch node leads through the inner blocks, another to a result node that decides.
        add(
          node(id(), 'catch', {
            scope: [second],
            to: buildChain(inner, add(node(id(), 'debug', { active: false, wires: [] })), z, false),
          }),
        );
        add(node(id(), 'catch', { scope: [second], to: add(result(id(), { outcome: 'completed' })) }));
        return add(fork(own, add(fn(second, 'throw new Error("expected")', [])), to));
    }
  }

  const first = buildChain(blocks, `${name}end`, name, true);
  return [
    ...nodes,
    httpIn(`/${name}`, `${name}route`, { z: name }),
    route(`${name}route`, first, { z: name, key: 'key', each: '$[*]', attempts: 1, timeout: 20 }),
    result(`${name}end`, { z: name }),
  ];
}

const callsOf = (blocks) => measure(blocks).calls;

module.exports = { build, callsOf, flows };
