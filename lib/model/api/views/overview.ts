// Who the caller is, and what there is.
import { Type, type Static } from '@sinclair/typebox';
import { COUNT, FLAG, listOf, oneOf, orNull, shape, TEXT } from '../json-schema';
import { PERMISSIONS } from '../permissions';
import { COUNTS } from './common';

export type SessionView = Static<typeof SESSION>;
export const SESSION = shape({
  user: orNull(TEXT),
  /** Whether Node-RED asks for a login at all. */
  login: FLAG,
  /** Those that cover all routes, and those that cover a team's. */
  permissions: listOf(oneOf(PERMISSIONS)),
  teams: listOf(shape({ name: TEXT, permissions: listOf(oneOf(PERMISSIONS)) })),
});

export type RouteName = Static<typeof ROUTE_NAME>;
export const ROUTE_NAME = shape({ id: TEXT, name: TEXT, kind: oneOf(['dispatch', 'route']), team: orNull(TEXT) });

export type SummaryView = Static<typeof SUMMARY>;
export const SUMMARY = shape({
  routes: listOf(ROUTE_NAME),
  operations: Type.Optional(COUNTS),
  /** The operations that stand for their record, as History counts them. */
  records: Type.Optional(COUNTS),
  openCases: Type.Optional(COUNT),
});
