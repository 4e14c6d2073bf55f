// Finds the deployed step from which an operation goes on.
import type { StepName } from '../../../lib/model/steps';
import type { FlowNode, Message } from '../node-red';
import type { Wiring } from '../wiring/wiring';

export class StepFinder {
  private readonly deployed = new Map<string, FlowNode>();

  constructor(private readonly wiring: () => Wiring) {}

  add(node: FlowNode): void {
    this.deployed.set(node.id, node);
    node.on('close', () => {
      if (this.deployed.get(node.id) === node) this.deployed.delete(node.id);
    });
  }

  /** The deployed steps that a dispatch's or route's messages can reach. */
  behind(route: string): FlowNode[] {
    const wiring = this.wiring();
    const vertices = wiring.graph.get(route)?.ports.flatMap((_, port) => wiring.fromPort(route, port).vertices) ?? [];
    return [...new Set(vertices.flatMap(({ id }) => this.deployed.get(id) ?? []))];
  }

  /** A flow that is imported again has new ids, so the route's only step of that name takes a deleted one's place. */
  find(route: string, { id, name }: StepName): FlowNode | undefined {
    const own = this.deployed.get(id);
    const namesakes = own ? [] : this.behind(route).filter((node) => node.name === name);
    return own ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  }

  /** Where steps lie behind a route, only an approval there may set `msg.approval`. */
  withoutApproval(route: string, properties: Message): Message {
    if (!('approval' in properties) || this.behind(route).length === 0) return properties;
    const { approval: _approval, ...rest } = properties;
    return rest;
  }

  isBehind(route: string, step: StepName): boolean {
    return this.behind(route).some(({ id, name }) => id === step.id || name === step.name);
  }
}
