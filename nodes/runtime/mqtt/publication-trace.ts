import { shortDigest } from '../../../lib/document/content-digest';
import { countOccurrence } from '../../../lib/model/protocol/arrivals';
import type { Occasion, TopicMessage } from '../../../lib/model/protocol/mqtt-topics';
import type { NodeName, Result } from '../../../lib/model/work/attempts';
import { scopedId } from '../../../lib/model/work/ids';
import type { Message } from '../node-red';
import { flowFailure, type Failure } from '../tracking/failures/failure';
import { DeliveryTrace, type Surroundings } from '../tracking/traces/delivery-trace';
import type { Publication } from './client';

/** These drop or keep a message because their settings say so. */
const PACING = new Set(['delay', 'trigger']);

const isEmpty = (payload: unknown): boolean =>
  payload === undefined || payload === '' || (Buffer.isBuffer(payload) && payload.length === 0);

export interface Origin {
  /** The id of the broker's configuration node. */
  broker: string;
  publication: Publication;
  occasion: Occasion;
}

/** Follows one MQTT message from one MQTT In node. If it fails on the way, it ends only once that is on record. */
export class PublicationTrace extends DeliveryTrace {
  override readonly canWait: boolean;
  /** Whether a node has stored something that the flow has made of it. */
  hasStored = false;
  private readonly parts = new Map<string, number>();
  private reporting: Promise<void> | undefined;

  constructor(
    readonly origin: Origin,
    surroundings: Surroundings,
    private readonly report: (failure: Result) => Promise<void>,
  ) {
    super(surroundings);
    this.canWait = Boolean(origin.publication.packet.qos);
  }

  override publishedFor(node: string, { payload }: Message): TopicMessage | undefined {
    const { broker, publication, occasion } = this.origin;
    if (occasion === 'passing') return undefined;
    return {
      topic: scopedId(node, shortDigest(scopedId(broker, publication.topic))),
      occasion,
      digest: publication.payload.length > 0 ? shortDigest(publication.payload).slice(0, 11) : null,
      part: countOccurrence(this.parts, node),
      hasPayload: !isEmpty(payload),
    };
  }

  override noteStored(): void {
    this.hasStored = true;
  }

  override fail(failure: Failure): void {
    const { outcome, problem, node } = failure.result;
    // A deploy has closed the node that held it.
    if (outcome === 'unknown') this.interrupt();
    else if (problem?.code !== 'dropped' || !PACING.has(node?.type ?? '')) super.fail(failure);
  }

  /** A Function whose code is invalid, for one, takes every message and says nothing. */
  noteOverdue(node: NodeName): void {
    if (!PACING.has(node.type)) this.fail(flowFailure(node, 'clarify', 'mqtt-stuck'));
  }

  override interrupt(): boolean {
    const comesAgain = super.interrupt();
    if (this.reporting) super.conclude();
    return comesAgain;
  }

  protected override conclude(): void {
    const failure = this.canWait && !this.interrupted && !this.reporting && this.failure();
    if (failure) this.reporting = this.report(failure);
    if (this.reporting) void this.reporting.then(() => super.conclude());
    else super.conclude();
  }
}
