/**
 * A socket is used again only within this many milliseconds. A request that meets a server's closing of an idle one
 * cannot be told from one whose answer was lost.
 */
export const FRESH_SOCKET = 50;
