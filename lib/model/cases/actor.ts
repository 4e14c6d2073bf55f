/** Who acts on a case, and why. */
export interface Actor {
  user?: string;
  note?: string;
}
