// Flows in which some of the work fails, so that the operation must not be completed.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const {
  branch,
  delay,
  dispatch,
  fn,
  fork,
  gather,
  httpIn,
  join,
  node,
  result,
  route,
  rule,
  split,
  tab,
} = require('../../support/flows/flows');
const { onEachNodeRed, outcomes } = require('../../support/flows/traced-flows');
const { freePort } = require('../../support/node-red/node-red');
const { until } = require('../../support/wait');

const RETRIED = ['retry', 'retry'];
const LINES = 'return [msg.payload.map((line) => ({ payload: line }))]';
const csv = (id, to) =>
  node(id, 'csv', { spec: 'rfc', hdrin: true, multi: 'one', sep: ',', skip: '0', strings: true, to });
const soap = (fault) => `<s:Envelope xmlns:s="urn:s"><s:Body><s:Fault>${fault}</s:Fault></s:Body></s:Envelope>`;
const cxml = (code, text) =>
  `<?xml version="1.0"?><cXML><Response><Status code="${code}" text="${text}"/></Response></cXML>`;

onEachNodeRed(
  'A failure in a flow',
  (world) => {
    const { called, causeOf, http, through } = world;
    const retried = async (...given) => {
      const operation = await through(...given);
      assert.deepEqual(outcomes(operation), RETRIED);
      return operation;
    };
    const becomesCase = async (...given) => {
      const operation = await through(...given);
      assert.deepEqual(outcomes(operation), ['clarify']);
      return causeOf(operation);
    };

    describe('is retried where', () => {
      it('the slower of two branches gets 500, or throws', async () => {
        const quick = [fork('a', 'quick', 'slow'), http('quick', 200, 'end')];
        await retried([...quick, http('slow', '500/60', 'end')]);
        await retried([...quick, delay('slow', 60, 'f'), fn('f', 'throw new Error("boom")', 'end')]);
      });

      it('the failing branch has no result node, or meets the other in a Join', async () => {
        await retried([fork('a', 'b', 'c'), http('b', 200, 'end'), http('c', '500/40')]);
        await retried([fork('a', 'b', 'c'), http('b', '200/40', 'j'), http('c', 500, 'j'), gather('j', 2, 'end')]);
      });

      it('one of the messages that a Function returns gets 500', async () => {
        await retried([fn('a', LINES, 'b'), http('b', 'by-body', 'end')], [200, 500, 200]);
      });

      it('a Function sends to a further route and then throws, and makes no second child', async () => {
        const { children } = await retried([
          fn('a', 'node.send(msg); throw new Error("boom")', 'next'),
          route('next', 'end'),
        ]);
        assert.equal(children.length, 1);
      });

      it('a later part gets 500 before a Join by count or by timeout', async () => {
        const calls = [
          split('a', 'wait'),
          fn('wait', 'await new Promise((r) => setTimeout(r, msg.parts.index * 60)); return msg', 'b'),
          http('b', 'by-body', 'j'),
        ];
        await retried([...calls, gather('j', 2, 'end')], [200, 200, 200, 500]);
        await retried([...calls, gather('j', '', 'end', { timeout: '0.03' })], [200, 200, 500]);
      });

      it('a row of a CSV behind a Split gets 500', async () => {
        const nodes = [split('a', 'c'), csv('c', 'b'), http('b', 'by-body', 'end')];
        await retried(nodes, ['status\n200\n500\n']);
        for (const text of ['status\n200\n201\n', 'status\n200\n201']) {
          world.target.calls.length = 0;
          assert.deepEqual(outcomes(await through(nodes, [text])), ['completed']);
          assert.deepEqual(
            called('b')
              .map(({ status }) => status)
              .sort(),
            [200, 201],
          );
        }
      });

      it('an audit route stands beside a call that fails before a further route', async () => {
        const { children } = await retried([
          fork('a', 'audit', 'b'),
          route('audit', 'end'),
          http('b', '500/40', 'next'),
          route('next', 'end'),
        ]);
        assert.deepEqual(
          children.map(({ route: id }) => id),
          ['audit'],
        );
      });

      it('a Function loops over the lines, and the second gets 500', async () => {
        const loop =
          'msg.rest ??= msg.payload; if (!msg.rest.length) return [null, msg]; msg.payload = msg.rest.shift(); return [msg, null]';
        await retried(
          [fn('a', loop, [], { outputs: 2, wires: [['b'], ['end']] }), http('b', 'by-body', 'a')],
          [200, 500, 201],
        );
        assert.deepEqual(called('b'), [200, 500, 201, 500]);
      });

      it('a Catch node sends an alert, which goes out', async () => {
        for (const alert of ['return { payload: "alert" }', 'delete msg.error; msg.payload = "alert"; return msg']) {
          world.target.calls.length = 0;
          await retried([
            fn('a', 'throw new Error("boom")', 'end'),
            node('c', 'catch', { to: 'f' }),
            fn('f', alert, 'alert'),
            http('alert', 200, 'end'),
          ]);
          assert.deepEqual(called('alert'), ['alert', 'alert']);
        }
      });

      it('a command ends with a return code', async () => {
        for (const useSpawn of ['false', 'true']) {
          const exec = node('a', 'exec', {
            command: 'sh -c "echo no >&2; exit 3"',
            addpay: '',
            useSpawn,
            wires: [['end'], [], []],
          });
          const { attemptLog } = await retried([exec]);
          assert.match(attemptLog[0].error.message, /return code 3/);
          assert.equal(attemptLog[0].calls[0].status, 3);
        }
      });

      it('a Function reports an error without the message, and returns it', async () => {
        await retried([fn('a', 'node.error("boom"); return msg', 'b'), http('b', 200, 'end')]);
        assert.deepEqual(called('b'), []);
      });

      it('a file cannot be appended to, until its folder is there', async () => {
        const filename = path.join(world.red.userDir, 'missing', 'orders.txt');
        const operation = await retried([
          node('a', 'file', { filename, filenameType: 'str', overwriteFile: 'false', to: 'end' }),
        ]);
        assert.match(operation.attemptLog[0].error.message, /orders.txt could not be written/);
        fs.mkdirSync(path.dirname(filename));
        await world.red.api('POST', `cases/${operation.case}/reprocess`, {});
        await until(async () => (await world.caseOf(operation)).status === 'resolved');
        assert.equal(fs.readFileSync(filename, 'utf8'), '{"n":1}');
      });

      const sockets = {
        'a TCP client': (port) => [node('a', 'tcp out', { beserver: 'client', host: '127.0.0.1', port, wires: [] })],
        'a TCP reply': () => [node('a', 'tcp out', { beserver: 'reply', wires: [] })],
        'a WebSocket client': (port) => [
          node('a', 'websocket out', { client: 'ws', wires: [] }),
          { id: 'ws', type: 'websocket-client', path: `ws://127.0.0.1:${port}/`, wholemsg: 'false' },
        ],
        'a WebSocket listener': () => [
          node('a', 'websocket out', { server: 'ws', wires: [] }),
          { id: 'ws', type: 'websocket-listener', path: '/ws', wholemsg: 'false' },
        ],
        'MQTT Out': (port) => [
          node('a', 'mqtt out', { topic: 't', broker: 'mq', wires: [] }),
          { id: 'mq', type: 'mqtt-broker', broker: '127.0.0.1', port },
        ],
      };
      for (const [kind, make] of Object.entries(sockets)) {
        it(`${kind} has no connection, with a Complete node`, async () => {
          const { attemptLog } = await retried([
            ...make(await freePort()),
            node('done', 'complete', { scope: ['a'], to: 'end' }),
          ]);
          assert.equal(attemptLog[0].error.code, 'not-connected');
        });
      }

      it('a node has a mistake in its settings, and takes no messages', async () => {
        const broken = node('b', 'change', { rules: [{ t: 'set', p: 'payload', pt: 'msg', to: '(', tot: 'jsonata' }] });
        await retried([fork('a', 'b', 'end'), broken]);
      });

      it('403 comes with Retry-After, in seconds or as a date without a zone', async () => {
        const asctime = (time) => {
          const [day, date, month, year, clock] = new Date(time).toUTCString().split(/,? /);
          return `${day} ${month} ${date.replace(/^0/, ' ')} ${clock} ${year}`;
        };
        for (const retryAfter of [() => '1', () => asctime(Date.now() + 2000)]) {
          world.target.calls.length = 0;
          world.target.answer = () =>
            world.target.calls.length > 1 ? 200 : { status: 403, headers: { 'retry-after': retryAfter() } };
          assert.deepEqual(outcomes(await through([http('a', '', 'end')])), ['retry', 'completed']);
          const [first, second] = world.target.calls;
          assert.ok(second.at - first.at >= 990);
        }
      });
    });

    it('is none where a socket is connected', async () => {
      const received = [];
      const server = net.createServer((socket) =>
        socket.on('data', (data) => received.push(String(data))).on('error', () => {}),
      );
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const { port } = server.address();
      const nodes = [
        node('a', 'tcp out', { beserver: 'client', host: '127.0.0.1', port, wires: [] }),
        node('done', 'complete', { scope: ['a'], to: 'end' }),
      ];
      const operation = await through(nodes, [7], { attempts: 8 });
      server.close();
      assert.equal(operation.status, 'completed');
      assert.deepEqual(await until(() => received.length > 0 && received), ['7']);
    });

    describe('opens a case where', () => {
      it('a refusal passes a Switch on something else, and the confirmation is not sent', async () => {
        const cause = await becomesCase([
          http('a', 422, 's', { name: 'Create order' }),
          branch('s', 'language', [
            ['de', 'b'],
            ['else', 'b'],
          ]),
          http('b', 201, 'end', { name: 'Send confirmation' }),
        ]);
        assert.match(cause, /status 422\. \(“Create order” failed, so “Send confirmation” was not run\.\)$/);
        assert.deepEqual(called('b'), []);
      });

      for (const status of [401, 404, 409]) {
        it(`${status} is followed by a second call, unless a Switch looks at the status`, async () => {
          await becomesCase([http('a', status, 'b'), http('b', 200, 'end')]);
          assert.deepEqual(called('b'), []);
          const handled = await through([
            http('a', status, 's'),
            branch('s', 'statusCode', [[status, 'b']]),
            http('b', 200, 'end'),
          ]);
          assert.deepEqual(outcomes(handled), ['completed']);
        });
      }

      it('a write is redirected to a sign-in page, but not where it has only moved', async () => {
        const redirect =
          (status, location, type) =>
          (_, { url }) =>
            url.startsWith('/orders?')
              ? { status, headers: { location, connection: 'close' } }
              : { headers: { 'content-type': type, connection: 'close' }, body: 'Hello' };
        // After a 303, HTTP Request announces the old body and does not send it. So these requests have none.
        const nodes = [fn('a', 'return {}', 'b'), http('b', 'orders', 's'), branch('s', 'statusCode', [[200, 'end']])];
        for (const status of [301, 302, 303, 307]) {
          world.target.answer = redirect(status, '/sign-in?token=abc', 'text/html');
          assert.match(
            await becomesCase(nodes),
            new RegExp(`POST request, but redirected it with status ${status} to http://127.0.0.1:\\d+/sign-in$`),
          );
        }
        for (const [status, location, method] of [
          [301, '/orders/', 'POST'],
          [308, '/v2/orders', 'POST'],
          [302, '/list', 'GET'],
        ]) {
          world.target.answer = redirect(status, location, 'application/json');
          assert.equal((await through([http('a', 'orders', 'end', { method })])).status, 'completed');
        }
      });

      it('one of several writes at once is redirected, and only for that one', async () => {
        world.target.answer = async (body, { url }) => {
          await new Promise((resolve) => setTimeout(resolve, 30));
          return body.n % 3 === 0 && url !== '/sign-in' ? { status: 302, headers: { location: '/sign-in' } } : 200;
        };
        const id = await world.behindRoute([http('a', 'orders', 'end')], { each: '$[*]' });
        await world.send(Array.from({ length: 30 }, (_, n) => ({ n })));
        for (const { record, status } of await world.ended(id, 30))
          assert.equal(status, record.payload.n % 3 === 0 ? 'clarification' : 'completed');
      });

      it('200 holds a cXML status of 401, while 500 there is retried and 200 completes', async () => {
        const nodes = [http('a', '', 'end')];
        world.target.answer = () => ({ body: cxml(401, 'Unknown buyer') });
        assert.match(await becomesCase(nodes), /cXML status 401\. It said: Unknown buyer$/);
        world.target.answer = () => ({ body: cxml(500, 'Busy') });
        await retried(nodes);
        world.target.answer = () => ({ body: cxml(200, 'OK') });
        assert.equal((await through(nodes)).status, 'completed');
      });

      it('500 holds a SOAP fault of the sender, 30 times over, with no outage', async () => {
        const faults = [
          soap('<faultcode>s:Client.Validation</faultcode><faultstring>No such article</faultstring>'),
          soap('<s:Code><s:Value>s:Sender</s:Value></s:Code><s:Reason><s:Text>No such article</s:Text></s:Reason>'),
        ];
        world.target.answer = (n) => ({ status: 500, body: faults[n % 2] });
        const id = await world.behindRoute([http('a', '', 'end')], { each: '$[*]' });
        await world.send(Array.from({ length: 30 }, (_, n) => n));
        for (const operation of await world.ended(id, 30)) {
          assert.deepEqual(outcomes(operation), ['clarify']);
          assert.match(await causeOf(operation), /SOAP fault s:.*It said: No such article$/);
        }
        assert.equal((await world.red.get('routes')).items.find((each) => each.id === id).outage, null);
        world.target.answer = () => ({ body: soap('<faultcode>s:Server</faultcode><faultstring>Busy</faultstring>') });
        await retried([http('a', '', 'end')]);
      });

      it('a reply rule finds an error in a 200', async () => {
        world.target.answer = () => ({ body: { success: false, error: 'Credit limit exceeded' } });
        const replyRules = [
          { when: [[{ field: 'success', op: 'eq', value: 'false' }]], outcome: 'clarify', reason: 'error' },
        ];
        assert.match(
          await becomesCase([http('a', '', 'ruled'), result('ruled', { replyRules })]),
          /It said: Credit limit exceeded$/,
        );
      });

      it('a Delay drops a part', async () => {
        const limit = node('d', 'delay', {
          name: 'Limit',
          pauseType: 'rate',
          rate: 1,
          nbRateUnits: 1,
          rateUnits: 'minute',
          drop: true,
          to: 'end',
        });
        assert.match(await becomesCase([split('a', 'd'), limit], [1, 2]), /“Limit” dropped a message/);
      });
    });

    it('keeps a dispatch without a route from being completed', async () => {
      for (const to of ['end', []]) {
        const id = `dispatch${to.length}`;
        await world.red.deploy(
          tab(httpIn('/in', id), dispatch(id, [rule('all')], [['b']]), http('b', 500, to), result('end')),
        );
        await world.send({ n: 1 });
        await until(async () => (await world.operations(`route=${id}`))[0].status === 'retrying');
      }
    });

    it('is that of the right operation, where a Function has sent two under one message id', async () => {
      const keep =
        'const kept = context.get("kept"); if (!kept) return void context.set("kept", msg); return [[kept, msg]]';
      const renew = 'await new Promise((r) => setTimeout(r, 20)); return { payload: msg.payload }';
      const id = await world.behindRoute([fn('a', keep, 'f'), fn('f', renew, 'b'), http('b', 'by-body', 'end')]);
      await world.send({ status: 200 }, { status: 422 });
      assert.deepEqual(
        (await world.ended(id, 2)).map(({ status }) => status),
        ['completed', 'clarification'],
      );
    });

    it('is that of the right operation, where asynchronous code reports it without the message', async () => {
      const code =
        'await new Promise((r) => setTimeout(r, 50 - msg.payload)); if (msg.payload === 2) node.error("boom"); return msg';
      const id = await world.behindRoute([fn('a', code, 'end')], { each: '$[*]' });
      await world.send([1, 2, 3]);
      assert.deepEqual((await world.ended(id, 3)).map(outcomes), [['completed'], RETRIED, ['completed']]);
    });

    it('ends the attempt only when its other messages have come to rest', async () => {
      await retried([fork('a', 'b', 'c'), http('b', 500, 'end'), http('c', '200/150', 'end', { method: 'GET' })]);
      const [first, second] = world.target.calls.filter(({ url }) => url.endsWith('?c'));
      assert.ok(second.at - first.at >= 149);
    });

    it('does not wait for a Join that can no longer fill, and leaves nothing in it for the retry', async () => {
      const once = fn('c', 'if (msg.dispatch.attempt === 1) throw new Error("once"); return { payload: "c" }', 'j');
      const pair = await through([
        fork('a', 'b', 'c'),
        fn('b', 'return { payload: "b" }', 'j'),
        once,
        gather('j', 2, 'd'),
        http('d', 200, 'end'),
      ]);
      assert.deepEqual([outcomes(pair), called('d')], [['retry', 'completed'], [['b', 'c']]]);
      await retried(
        [split('a', 'f'), fn('f', 'if (msg.payload === 2) throw new Error("boom"); return msg', 'j'), join('j', 'end')],
        [1, 2],
      );
    });

    it('stands where a Switch on the status has no way for it', async () => {
      for (const cases of [
        [[200, 'end']],
        [
          [200, 'end'],
          ['else', []],
        ],
      ]) {
        await retried([split('a', 'b'), http('b', 'by-body', 's'), branch('s', 'statusCode', cases)], [200, 500]);
      }
    });

    it('stands where a Switch puts it aside, or a Function sends it by every output', async () => {
      const debug = node('debug', 'debug', { active: false, wires: [] });
      await retried(
        [
          split('a', 'b'),
          http('b', 'by-body', 's'),
          branch('s', 'statusCode', [
            [200, 'end'],
            ['else', 'debug'],
          ]),
          debug,
        ],
        [200, 500],
      );
      await retried([
        http('a', 500, 'f'),
        fn('f', 'return [{}, { payload: msg.statusCode }]', [], { outputs: 2, wires: [['end'], ['debug']] }),
        debug,
      ]);
    });

    it('is hidden by a Join from what follows, which sees only the status of the last part', async () => {
      world.target.answer = async (status) => {
        await new Promise((resolve) => setTimeout(resolve, status === 409 ? 40 : 0));
        return status;
      };
      const joined = (to) => [split('a', 'b'), http('b', '', 'j'), join('j', to)];
      const replyRules = [{ when: [[{ field: 'msg:statusCode', op: 'eq', value: 409 }]], outcome: 'completed' }];
      await retried([...joined('ruled'), result('ruled', { replyRules })], [500, 409], { repeat: 'always' });
      await retried([...joined('s'), branch('s', 'statusCode', [[409, 'c']]), http('c', '', 'end')], [500, 409]);
      assert.deepEqual(called('c'), []);
    });

    it('may be reported with a frozen object', async () => {
      await retried([
        fn(
          'a',
          'Promise.resolve().then(() => node.error("boom", Object.freeze({}))); await 0; await 0; return msg',
          'end',
        ),
      ]);
    });

    it('is not hidden from the retry by a Filter', async () => {
      world.target.answer = () => (world.target.calls.length === 1 ? 503 : 200);
      const operation = await through([
        fork('a', 'changed', 'end'),
        node('changed', 'rbe', { to: 'b' }),
        http('b', ''),
      ]);
      assert.deepEqual([outcomes(operation), called('b').length], [['retry', 'completed'], 2]);
    });

    it('is waited for behind the timer of a Function on a side branch, or of a Trigger', async () => {
      await retried([fork('a', 'f', 'end'), fn('f', 'setTimeout(() => node.send(msg), 100)', 'b'), http('b', 500)]);
      const trigger = { op1: '200', op1type: 'num', op2: '500', op2type: 'num', duration: 100, units: 'ms', to: 'b' };
      await retried([node('a', 'trigger', trigger), http('b', 'by-body', 'end')]);
      assert.match(
        await becomesCase(
          [split('a', 't'), node('t', 'trigger', { ...trigger, op2type: 'nul' }), http('b', 200, 'end')],
          [1, 2],
        ),
        /“trigger” dropped/,
      );
    });

    it('loses no child and doubles none, whichever of several messages it hits', async () => {
      const siblings = {
        branches: [
          fork('a', 'x', 'y'),
          fn('x', 'return { payload: { key: "K", n: 1 } }', 'b'),
          fn('y', 'return { payload: { key: "K", n: 2 } }', 'b'),
        ],
        messages: [fn('a', 'return [[1, 2].map((n) => ({ payload: { key: "K", n } }))]', 'b')],
      };
      for (const [kind, nodes] of Object.entries(siblings)) {
        world.target.calls.length = 0;
        world.target.answer = async (body) => {
          const isFirst = called('b').filter(({ n }) => n === 1).length === 1;
          await new Promise((resolve) => setTimeout(resolve, body.n * 40));
          return { status: body.n === 1 && isFirst ? 503 : 200, body };
        };
        const child = route(kind, 'end', { key: 'key', deliveryId: 'header:content-length' });
        await through([...nodes, http('b', '', kind), child], { key: 'K' }, { key: 'key' });
        assert.deepEqual(
          (await world.ended(kind, 2)).map(({ status, record }) => [status, record.payload.n]),
          [
            ['completed', 2],
            ['completed', 1],
          ],
        );
      }
    });

    it('is seen in a SOAP reply with attachments, and in a web page where JSON is expected', async () => {
      const fault = soap('<faultcode>s:Client</faultcode><faultstring>No</faultstring>');
      world.target.answer = () => ({ body: `--part\r\nContent-Type: application/xop+xml\r\n\r\n${fault}\r\n--part--` });
      assert.match(await becomesCase([http('a', '', 'end')]), /SOAP fault s:Client/);
      world.target.answer = () => ({ body: '<!DOCTYPE html><title>Sign in</title>' });
      assert.match(await becomesCase([http('a', '', 'end', { ret: 'obj' })]), /web page instead of JSON/);
    });

    it('stands where it stops the main branch, although a side branch is optional', async () => {
      const optional = result('fine', { outcome: 'completed' });
      await retried([http('a', 500, ['fine', 'b']), optional, http('b', 200, 'end')]);
      await retried([http('a', 500, ['end', 'fine']), optional]);
    });

    it('stops the messages of an attempt whose successor has begun', async () => {
      const untilSuccessor = `
        if (msg.dispatch.attempt === 1) await new Promise((resolve) => context.set('wake', resolve));
        else context.get('wake')();
        return { payload: msg.dispatch.attempt };`;
      const seen = fn('seen', 'node.warn(`seen ${msg._msgid} in ${msg.payload}`)');
      const operation = await through(
        [fn('a', untilSuccessor, ['b', 'seen']), http('b', 200, 'end'), seen],
        {},
        { timeout: 2 },
      );
      const from = world.red.log.lastIndexOf('Started flows');
      await until(() => /seen \w+ in 1/.test(world.red.log.slice(from)));
      assert.deepEqual([outcomes(operation), called('b')], [['retry', 'completed'], [2]]);
    });

    it('opens a case where it comes after completion', async () => {
      world.target.answer = (body) => (body === 'late' ? { status: 422, body: 'Too late' } : 200);
      const twice = fn('a', 'flow.set("again", () => node.send({ payload: "late" })); return msg', 'b');
      const again = [
        httpIn('/again', 'f'),
        fn('f', 'flow.get("again")(); return msg', 'out'),
        node('out', 'http response'),
      ];
      const { id, status } = await through([twice, http('b', '', 'end'), ...again]);
      assert.equal(status, 'completed');
      await world.red.post('/again', {});
      const operation = await until(async () => {
        const found = await world.red.get(`operations/${id}`);
        return found.status === 'clarification' && found;
      });
      assert.match(await causeOf(operation), /had been completed .* status 422\. It said: Too late$/);
      assert.deepEqual(
        operation.attemptLog[0].calls.map((call) => call.status),
        [200, 422],
      );
    });
  },
  { env: { TZ: 'America/New_York' } },
);
