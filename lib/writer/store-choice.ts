// Which store a thread works on. The choice is recorded in the database, so that all instances agree on it.
import type { Setup, Task } from '../model/protocol/tasks';
import type { Database } from '../store/database';
import { claimStore, hasStoreBeside, locationBeside, ownerOf } from '../store/projects';

/** A project that is only looked at, or has none of these nodes, must not take the store from the one whose work is in it. */
const deploys = (task: Task): boolean =>
  'commit' in task && Boolean(task.commit.register?.length || task.commit.activations?.length);

export class StoreChoice {
  location: string;
  /** The project, for as long as it is open whether the configured store is its own. */
  private undecided: string | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  /** `open` and `close` act on the thread's one connection, to the store at `location`. */
  constructor(
    { location, project }: Setup,
    private readonly open: () => Promise<Database>,
    private readonly close: () => Promise<void>,
  ) {
    this.location = location;
    this.undecided = project;
  }

  databaseFor(task: Task): Promise<Database> {
    if (this.undecided === undefined) return this.open();
    // Queries come side by side, and only one of them may move the connection.
    const decided = this.turn.then(() => this.decide(task));
    this.turn = decided.catch(() => undefined);
    return decided.then(this.open);
  }

  private async decide(task: Task): Promise<void> {
    const { location, undecided: project } = this;
    if (project === undefined) return;
    // A project keeps the store that it has, even if the configured one has been deleted or restored since.
    if (!(await hasStoreBeside(location, project, this.open))) {
      const database = await this.open();
      const owner = (await ownerOf(database)) ?? (deploys(task) ? await claimStore(database, project) : undefined);
      if (owner === project) this.undecided = undefined;
      if (owner === project || owner === undefined) return;
    }
    await this.close();
    this.location = locationBeside(location, project);
    this.undecided = undefined;
  }
}
