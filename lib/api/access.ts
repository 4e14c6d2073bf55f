// Who may call which endpoint.
import { isGranted, type Grants, type Permission } from '../model/api/permissions';

export interface Caller extends Grants {
  user: string | null;
  /** Whether Node-RED asks for a login at all. */
  login: boolean;
}

/** Sets of permissions. A caller needs every permission of at least one set. */
export type Access = Permission[][];
type Area = 'history' | 'clarification' | 'execution' | 'tables';

export const EVERYONE: Access = [[]];
export const read = (...areas: Area[]): Access => areas.map((area) => [`dispatch.${area}.read`]);
export const full = (area: Area): Access => [[`dispatch.${area}.read`, `dispatch.${area}.write`]];

/** For the routes of a team or, with null, for all. */
export const allowsFor = (grants: Grants, access: Access, team: string | null): boolean =>
  access.some((needed) => needed.every((permission) => isGranted(grants, permission, team)));

/** The teams on whose routes they have the access. Undefined if they have it on all routes. */
export const teamsWith = (grants: Grants, access: Access): string[] | undefined =>
  allowsFor(grants, access, null)
    ? undefined
    : grants.teams.map(({ name }) => name).filter((team) => allowsFor(grants, access, team));

/** Whether they have it on any route. */
export const allows = (grants: Grants, access: Access): boolean => teamsWith(grants, access)?.length !== 0;
