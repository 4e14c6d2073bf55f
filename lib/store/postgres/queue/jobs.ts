// A job's id is its operation's id, written as a UUID.

export const jobId = (operation: number): string => operation.toString(16).padStart(32, '0');

export const operationOf = ({ id }: { id: string }): number => Number.parseInt(id.replaceAll('-', ''), 16);
