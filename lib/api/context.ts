// What a handler is given besides its input: who calls, and the services of the running Node-RED.
import type { Connection } from '../calls/connection';
import type { Credentials } from '../calls/sign-in/sign-in';
import type { Engine } from '../engine/engine';
import type { CompileExpression } from '../mapping/compile-field';
import type { Grants } from '../model/api/permissions';
import type { Configuration } from '../model/config/snapshots';
import type { Language, Problem } from '../model/problems/problem';
import type { Runs } from '../runs/runs';
import type { IsTimed } from '../testing/baseline';
import type { FixedConnection } from '../testing/connections';
import type { Installation } from '../testing/protocol';
import type { Caller } from './access';
import type { ApiState } from './state';

/** A node's id, with its tab and group in the editor if it may not be deployed there yet. */
export interface Placed {
  node: string;
  flow?: string;
  group?: string;
}

export interface Resolved<Value> {
  value: Value;
  /** The names that the deployed environment has no value for. They stay as written, as they would at deploy. */
  unset: string[];
}

export interface Account extends Grants {
  name: string;
}

/** The users of Node-RED's `adminAuth`. */
export interface Accounts {
  /** Undefined if `settings.js` does not list them. */
  all(): Account[] | undefined;
  /** Null if there is no such user, and undefined if that cannot be told. */
  find(name: string): Promise<Account | null | undefined>;
}

/** A connection's node as it runs. */
export interface DeployedConnection {
  name: string;
  /** Or what is wrong with its settings. */
  connection: Connection | Problem;
  credentials: Credentials;
  /** The ids of the call nodes that use it. */
  calls: Set<string>;
  /** The ids of the dispatches and routes whose work, or whose source, calls it. */
  routes: () => string[];
}

/** The running Node-RED. `engine`, `runs` and `api` open the store on first use, and throw if the settings are wrong. */
export interface Services {
  readonly engine: Engine;
  readonly runs: Runs;
  readonly api: ApiState;
  readonly accounts: Accounts;
  /** The ids of the dispatch nodes whose mode is `forward` or `lookup`. */
  readonly passingOn: ReadonlySet<string>;
  /** Whether the store can be opened without creating it. */
  readonly hasStore: boolean;
  /** Whether all the saved flows run, and the latest commit has found the store usable. It asks the store nothing. */
  readonly takesMessages: boolean;
  /** What this instance has deployed. */
  readonly configuration: Configuration;
  /** By id. */
  readonly connections: ReadonlyMap<string, DeployedConnection>;
  /** By a table's name, the ids of the deployed dispatches and routes that use it. */
  readonly tableUses: ReadonlyMap<string, string[]>;
  /** For settings that need not be deployed. Throws if they are invalid. */
  connectionOf(saved: Record<string, unknown>, credentials: Credentials): Connection;
  /** The saved tests of the deployed dispatch that has this id on the canvas. */
  deployedTests(id: string): unknown;
  configurationOf(flows: object[]): Configuration;
  /** A copy of saved properties as a node would get them at deploy, with values from its environment. */
  withEnvironment<Value>(place: Placed, saved: Value): Resolved<Value>;
  /** Node-RED's JSONata, with the environment and context of that place. */
  expressionsAt(place: Placed): CompileExpression;
  fixedConnections(): FixedConnection[];
  /** What it takes to start a sandbox like this Node-RED. */
  sandboxSource(): { script: string; installation: Installation; flows: object[]; isTimed: IsTimed };
}

export interface Context {
  services: Services;
  /** Where `services` are confined to a team's routes: those for all. Only `teams.ts` may use them. */
  whole?: Services;
  caller: Caller;
  language: Language;
  /** Calls the listener once the caller no longer waits for the answer. */
  whenLeft?: (listener: () => void) => void;
}
