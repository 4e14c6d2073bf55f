import type { Actor } from '../model/cases/actor';
import type { Context } from './context';

/** The user and note to record in a case's audit trail. */
export function actorOf({ caller: { user } }: Context, given?: string | null): Actor {
  const note = given?.trim();
  return { ...(user !== null && { user }), ...(note && { note }) };
}
