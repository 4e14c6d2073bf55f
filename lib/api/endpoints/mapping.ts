import type { Endpoint } from '../endpoint';

export const mappingEndpoints: Endpoint[] = [];
