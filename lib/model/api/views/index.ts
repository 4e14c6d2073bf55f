// The bodies of the HTTP API's responses, each as a schema and the type that follows from it. Times are ISO 8601 text;
// sentences are in the language that the request asked for. Browser code imports only the types.
export * from './cases';
export * from './common';
export * from './execution';
export * from './history';
export * from './overview';
export * from './rules';
export * from './timeline';
export * from './connections';
export * from './erasure';
export * from './writes';
