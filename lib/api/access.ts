// Who may make which call.

export const PERMISSIONS = [
  'dispatch.history.read',
  'dispatch.history.write',
  'dispatch.clarification.read',
  'dispatch.clarification.write',
  'dispatch.execution.read',
  'dispatch.execution.write',
  'flows.read',
  'flows.write',
] as const;
export type Permission = (typeof PERMISSIONS)[number];

export interface Caller {
  user: string | null;
  /** Whether Node-RED asks for a login at all. */
  login: boolean;
  permissions: readonly Permission[];
}

/** Alternatives, of which a caller needs one, with every permission in it. */
export type Access = Permission[][];
type Area = 'history' | 'clarification' | 'execution';

export const EVERYONE: Access = [[]];
export const read = (...areas: Area[]): Access => areas.map((area) => [`dispatch.${area}.read`]);
export const full = (area: Area): Access => [[`dispatch.${area}.read`, `dispatch.${area}.write`]];

export const allows = ({ permissions }: Caller, access: Access): boolean =>
  access.some((needed) => needed.every((permission) => permissions.includes(permission)));
