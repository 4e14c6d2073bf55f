/** The Node-RED permissions that the HTTP API checks. */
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
