import type { CanvasNode } from '../red';

export const GRID = 20;

export const snap = (value: number): number => Math.round(value / GRID) * GRID;

/** A node that has not been drawn yet has no width. */
export const widthOf = ({ w, name = '' }: Partial<CanvasNode>): number => w ?? Math.max(120, 60 + name.length * 8);
