// Data of several teams in one record: that of a batch, of an alert, or of a signal that belongs to no team.

/** Stands for the routes without a team, which no team sees. */
export const NO_TEAM = '';

/** Whether someone in the `own` teams must not see what belongs to `teams`. Without `own`, they see all routes. */
export const isForeign = (teams: readonly string[] | undefined, own: readonly string[] | undefined): boolean =>
  own !== undefined && teams?.some((team) => !own.includes(team)) === true;

/** The same for the members of a route's team. */
export const isForeignTo = (teams: readonly string[] | undefined, team: string | undefined): boolean =>
  isForeign(teams, team === undefined ? undefined : [team]);
