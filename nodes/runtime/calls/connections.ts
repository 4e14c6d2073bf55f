import { Connection } from '../../../lib/calls/connection';
import type { Problem } from '../../../lib/model/problems/problem';

/** What each connection node stands for, or what is wrong with its settings. */
export const connections = new WeakMap<object, Connection | Problem>();
