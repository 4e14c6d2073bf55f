// A Node-RED with teams and accounts, once on each database.
const fs = require('node:fs');
const { chosenDatabases } = require('../needs');
const { NodeRed, request } = require('../node-red/node-red');
const { startTarget } = require('../servers/target');
const { emptySchema } = require('../store/postgres');

/** The bcrypt hash of "secret". */
const HASH = '$2b$04$uBWyvpPGeoEVtztXjYShBOIhA5XaFyf82Y/DPNRhUf4xo49xSzd8u';

const ofTeam = (team, levels = ['read', 'write']) =>
  ['history', 'clarification', 'execution', 'tables'].flatMap((area) =>
    levels.map((level) => `dispatch.team.${team}.${area}.${level}`),
  );

/** `users` has each one's permissions. `admin` is added, and `company.red` calls as that. */
async function openCompany({ users, flows, env, settings }) {
  const target = await startTarget((body) =>
    body?.refuse ? { status: 422, body: `No: ${JSON.stringify(body)}` } : { body },
  );
  const accounts = Object.entries({ admin: '*', ...users }).map(([username, permissions]) => ({
    username,
    password: HASH,
    permissions,
  }));
  const red = await NodeRed.start({
    flows: flows(target.url),
    env,
    settings: { adminAuth: { type: 'credentials', users: accounts }, ...settings },
  });
  const tokens = {};
  for (const { username } of accounts.toReversed()) tokens[username] = await red.signIn(username, 'secret');
  return {
    red,
    target,
    tokens,
    as: (user, method, call, body) =>
      request(method, `${red.adminUrl}/dispatch/api/${call}`, body, { authorization: `Bearer ${tokens[user]}` }),
    /** The content of all of a SQLite store's files. */
    bytes: () =>
      fs
        .readdirSync(red.userDir)
        .filter((name) => name.startsWith('dispatch.sqlite'))
        .map((name) => fs.readFileSync(`${red.userDir}/${name}`, 'latin1'))
        .join(),
    async close() {
      await red.stop();
      target.close();
    },
  };
}

function inEachCompany(title, options, declare) {
  for (const kind of chosenDatabases) {
    describe(`${title}, on ${kind}`, () => {
      const company = { kind };
      let schema;
      before(async function () {
        schema = kind === 'PostgreSQL' ? await emptySchema(this) : undefined;
        Object.assign(
          company,
          await openCompany({ ...options, env: schema && { DISPATCH_DATABASE: schema.location } }),
        );
        company.location = schema?.location ?? `${company.red.userDir}/dispatch.sqlite`;
      });
      after(async () => {
        await company.close?.();
        await schema?.remove();
      });
      declare(company);
    });
  }
}

module.exports = { inEachCompany, ofTeam, openCompany };
