/** The Node-RED permissions that the HTTP API checks. */
export const PERMISSIONS = [
  'dispatch.history.read',
  'dispatch.history.write',
  'dispatch.clarification.read',
  'dispatch.clarification.write',
  'dispatch.execution.read',
  'dispatch.execution.write',
  'dispatch.tables.read',
  'dispatch.tables.write',
  'flows.read',
  'flows.write',
] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** What a user may do: everywhere, and with the routes of each team. */
export interface Grants {
  permissions: readonly Permission[];
  teams: readonly { name: string; permissions: readonly Permission[] }[];
}

/** As teams are compared: `Sales ` is `sales`. */
export const teamName = (given: unknown): string | undefined =>
  (typeof given === 'string' || typeof given === 'number' ? String(given).trim().normalize().toLowerCase() : '') ||
  undefined;

/** A list of teams, or a variable that has no value. */
export const isDoubtfulTeam = (given: unknown): boolean => /[,;]|\$\{/.test(teamName(given) ?? '');

const TEAM_SCOPE = /^dispatch\.team\.(.+)\.(history|clarification|execution|tables)\.(read|write)$/s;

/** Matches a scope as Node-RED does. */
function grants(scope: string, permission: Permission): boolean {
  const level = permission.slice(permission.lastIndexOf('.') + 1);
  return ['*', permission, level, `*.${level}`].includes(scope);
}

/** From the `permissions` of a user or token. */
export function grantsOf(given: string | readonly string[] | undefined): Grants {
  const scopes = [given ?? []].flat();
  const ofTeams = scopes.flatMap((scope) => {
    const [, team, area, level] = TEAM_SCOPE.exec(scope) ?? [];
    const name = teamName(team);
    return name ? [{ name, permission: `dispatch.${area}.${level}` as Permission }] : [];
  });
  const teams = [...new Set(ofTeams.map(({ name }) => name))].map((name) => ({
    name,
    permissions: ofTeams.filter((each) => each.name === name).map(({ permission }) => permission),
  }));
  return { permissions: PERMISSIONS.filter((permission) => scopes.some((scope) => grants(scope, permission))), teams };
}

/** Whether they have the permission for the routes of a team or, with null, for those of none. */
export const isGranted = ({ permissions, teams }: Grants, permission: Permission, team: string | null): boolean =>
  permissions.includes(permission) || teams.some((each) => each.name === team && each.permissions.includes(permission));
