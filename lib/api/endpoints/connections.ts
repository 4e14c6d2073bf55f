import { Type, type Static } from '@sinclair/typebox';
import { Connection } from '../../calls/connection';
import { beginConsent, finishConsent } from '../../calls/sign-in/consent';
import type { Credentials } from '../../calls/sign-in/sign-in';
import type { TokenSource } from '../../calls/sign-in/token-source';
import { tryConnection } from '../../calls/trial';
import { Censor } from '../../masking/censor';
import { about, FLAG, NAME, OBJECT, orNull, shape, TEXT, TIME } from '../../model/api/json-schema';
import type { ConnectionView } from '../../model/api/views';
import { describe, problem, ProblemError } from '../../model/problems/problem';
import { full, read, type Access } from '../access';
import type { Context } from '../context';
import { endpoint } from '../endpoint';
import { connectionViews } from '../views/connections';

/** Whoever may deploy could send the credentials anywhere in any case. */
const DEPLOY: Access = [['flows.write']];

const FORM = {
  settings: Type.Optional(about('The node’s properties, in place of the deployed ones', OBJECT)),
  credentials: Type.Optional(
    about(
      'Those that differ from the deployed ones',
      Type.Partial(shape({ user: TEXT, secret: TEXT, signingSecret: TEXT })),
    ),
  ),
  flow: Type.Optional(about('The tab whose environment counts', TEXT)),
};
type Form = Static<ReturnType<typeof shape<typeof FORM>>>;

const notFound = (id: string): ProblemError => new ProblemError(problem('data', 'connection-not-found', { id }));

async function viewOf(id: string, context: Context): Promise<ConnectionView> {
  const view = (await connectionViews(context)).find((each) => each.id === id);
  if (!view) throw notFound(id);
  return view;
}

/** Works on the connection as a form has it or, without settings, as it is deployed. */
async function using<Value>(
  id: string,
  { settings, credentials, flow }: Form,
  { services }: Context,
  work: (connection: Connection) => Promise<Value>,
): Promise<Value> {
  const deployed = services.connections.get(id);
  if (!settings) {
    if (!deployed) throw notFound(id);
    if (deployed.connection instanceof Connection) return work(deployed.connection);
    throw new ProblemError(deployed.connection);
  }
  const { value } = services.withEnvironment({ node: id, flow }, { settings, credentials });
  const all: Credentials = { ...deployed?.credentials, ...value.credentials };
  const connection = services.connectionOf({ ...value.settings, id }, all);
  return work(connection).finally(() => connection.close());
}

function consenting({ oauth, signIn: { tokens } }: Connection): TokenSource {
  if (oauth?.authorizeUrl && tokens) return tokens;
  throw new ProblemError(problem('data', 'consent-not-used'));
}

function pauseOf(on: boolean, until: string | null | undefined): { until: number | null } | null {
  if (on && until) throw new ProblemError(problem('data', 'pause-while-on'));
  if (until && !(Date.parse(until) > Date.now())) throw new ProblemError(problem('data', 'pause-ends-in-past'));
  return on ? null : { until: until ? Date.parse(until) : null };
}

export const connectionEndpoints = [
  endpoint('GET connections', {
    summary: 'List the connections, by name',
    access: read('execution'),
    handle: async (_input, context) => ({ items: await connectionViews(context), next: null }),
  }),
  endpoint('PUT connections/:id/automation', {
    summary: 'Pause a connection, or let it go on',
    access: full('execution'),
    body: shape({ on: FLAG, until: Type.Optional(about('When the pause ends by itself', orNull(TIME))) }),
    async handle({ params: { id }, body: { on, until } }, context) {
      if (!(await viewOf(id, context)).mayPause)
        throw new ProblemError(problem('data', 'not-allowed', { needed: 'dispatch.execution.write' }));
      await context.services.engine.targets.pause(id, pauseOf(on, until));
      return viewOf(id, context);
    },
  }),
  endpoint('POST connections/:id/test', {
    summary: 'Sign in, ask for the probe’s path, and say what is wrong',
    access: DEPLOY,
    body: shape(FORM),
    async handle({ params: { id }, body }, context) {
      const { language } = context;
      try {
        return await using(id, body, context, async (connection) => {
          const { verdict, sentences } = await tryConnection(connection);
          const censor = new Censor(() => connection.secrets);
          return { verdict, message: sentences.map((each) => describe(censor.problem(each), language)).join(' ') };
        });
      } catch (error) {
        if (!(error instanceof ProblemError) || error.code === 'connection-not-found') throw error;
        const advice = error.code === 'config-node-missing' ? [problem('flow', 'config-node-undeployed')] : undefined;
        return { verdict: 'fails' as const, message: describe({ ...error.problem, because: advice }, language) };
      }
    },
  }),
  endpoint('POST connections/:id/consent', {
    summary: 'Begin a person’s consent to an OAuth 2 sign-in',
    access: DEPLOY,
    body: shape({ ...FORM, redirectUri: NAME }),
    handle: ({ params: { id }, body }, context) =>
      using(id, body, context, (connection) => beginConsent(consenting(connection), body.redirectUri)),
  }),
  endpoint('POST connections/:id/consent/finish', {
    summary: 'Finish a consent, with the code that the sign-in server has given',
    access: DEPLOY,
    body: shape({ ...FORM, ticket: TEXT, code: TEXT }),
    async handle({ params: { id }, body }, context) {
      const { connections, engine } = context.services;
      const lasts = await using(id, body, context, (connection) =>
        finishConsent(consenting(connection), connection.transport, body.ticket, body.code),
      );
      const { connection } = connections.get(id) ?? {};
      if (connection instanceof Connection) connection.signIn.tokens?.forget();
      engine.targets.probeNow(id);
      return { lasts };
    },
  }),
];
