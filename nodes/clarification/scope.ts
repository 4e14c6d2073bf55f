/** The ids of the dispatches and routes that a node covers. None means all. */
export type Scope = readonly string[];

export const covers = (scope: Scope, route: string): boolean => scope.length === 0 || scope.includes(route);
