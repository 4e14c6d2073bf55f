/** What an HTTP caller gets. An object is sent as JSON; text comes with its own `content-type`, unless it is empty. */
export interface Answer {
  statusCode: number;
  headers?: Record<string, string>;
  body: object | string;
}
