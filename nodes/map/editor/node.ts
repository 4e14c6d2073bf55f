// A map as the editor holds it.
import type { CanvasNode } from '../../editor/red';
import { textsOf } from '../../editor/texts';

export interface MapNode extends CanvasNode {
  fields?: unknown;
  keep?: boolean | string;
  format?: string;
  delimiter?: string;
  /** A source record that the designer has chosen to keep in the flow, and the other properties of its message. */
  sample?: string;
  sampleProperties?: string;
}

export const text = textsOf('dispatch-map');
