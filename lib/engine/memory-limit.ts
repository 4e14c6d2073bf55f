import { getHeapStatistics } from 'node:v8';

/**
 * The bytes of records that attempts may hold, and again those that may wait for a commit. A record takes several times
 * its size once it is decoded and cloned, so this is a small part of the heap.
 */
export const MEMORY_LIMIT = Math.floor(getHeapStatistics().heap_size_limit / 16);
