// The users of `adminAuth`, which `settings.js` gives as a list, as one user, or as a function.
import type { Account, Accounts } from '../../lib/api/context';
import { grantsOf } from '../../lib/model/api/permissions';
import type { Red } from './node-red';

interface User {
  username?: string;
  permissions?: string | string[];
}
type Users = User | User[] | ((name: string) => Promise<User | null | undefined>);

const accountOf = ({ username = '', permissions }: User): Account => ({ name: username, ...grantsOf(permissions) });

export function accountsOf(RED: Red): Accounts {
  const users = (): Users | undefined => (RED.settings.adminAuth as { users?: Users } | undefined)?.users;
  function all(): Account[] | undefined {
    const given = users();
    return given === undefined || typeof given === 'function' ? undefined : [given].flat().map(accountOf);
  }
  async function find(name: string): Promise<Account | null | undefined> {
    const given = users();
    if (typeof given === 'function') {
      const user = await given(name);
      return user ? accountOf(user) : null;
    }
    const accounts = all();
    const alike = accounts?.filter((each) => each.name.toLowerCase() === name.toLowerCase());
    return alike && (alike.find((each) => each.name === name) ?? (alike.length === 1 ? alike[0] : null));
  }
  return { all, find };
}
