// A validator cannot wait for the server. It gets nothing at first, and its node is validated again after the answer.
import { RED } from '../red';
import { refreshMarkers } from './markers';

export class ServerChecks<Answer> {
  private readonly checks = new Map<string, { subject: string; answer?: Answer }>();

  /** `none` stands in for a server that is away. `shows` says whether an answer changes what the node shows. */
  constructor(
    private readonly none: Answer,
    private readonly shows: (answer: Answer) => boolean = () => true,
  ) {}

  /** `subject` is everything that the answer depends on. `key` tells a node's several checks apart. */
  answerFor(id: string, subject: string, ask: () => Promise<Answer>, key = id): Answer | undefined {
    const { checks } = this;
    const known = checks.get(key);
    if (known?.subject === subject) return known.answer;
    const check: { subject: string; answer?: Answer } = { subject };
    const settle = (answer: Answer): void => {
      check.answer = answer;
      const current = RED.nodes.node(id);
      if (current && this.shows(answer)) refreshMarkers([current]);
    };
    checks.set(key, check);
    ask().then(settle, () => {
      // The node is not to blame. Its next validation asks again.
      settle(this.none);
      if (checks.get(key) === check) checks.delete(key);
    });
    return undefined;
  }

  forget(key: string): void {
    this.checks.delete(key);
  }
}
