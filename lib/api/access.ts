// Who may call which endpoint.
import type { Permission } from '../model/permissions';

export interface Caller {
  user: string | null;
  /** Whether Node-RED asks for a login at all. */
  login: boolean;
  permissions: readonly Permission[];
}

/** Sets of permissions. A caller needs every permission of at least one set. */
export type Access = Permission[][];
type Area = 'history' | 'clarification' | 'execution';

export const EVERYONE: Access = [[]];
export const read = (...areas: Area[]): Access => areas.map((area) => [`dispatch.${area}.read`]);
export const full = (area: Area): Access => [[`dispatch.${area}.read`, `dispatch.${area}.write`]];

export const allows = ({ permissions }: Caller, access: Access): boolean =>
  access.some((needed) => needed.every((permission) => permissions.includes(permission)));
