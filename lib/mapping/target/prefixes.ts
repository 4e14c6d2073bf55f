import type { XmlAttributes } from '../../document/formats/xml-tree';
import { problem } from '../../model/problems/problem';
import type { CompiledField } from '../compile-field';
import { FieldMistake } from '../mistake';

const BUILT_IN = ['xml', 'xmlns'];

/** Throws unless each namespace prefix is declared: by a field, on its element or above, or by the root that is kept. */
export function checkPrefixes(fields: CompiledField[], kept: XmlAttributes): void {
  for (const { index, to, steps } of fields) {
    for (const [depth, step] of steps.entries()) {
      const prefix = typeof step === 'string' ? /^@?([^:]+):/.exec(step)?.[1] : undefined;
      if (prefix === undefined || BUILT_IN.includes(prefix) || `xmlns:${prefix}` in kept) continue;
      const reach = depth + (typeof (steps[depth + 1] ?? '') === 'string' ? 1 : 2);
      const declares = ({ steps: other }: CompiledField): boolean =>
        other.at(-1) === `@xmlns:${prefix}` && other.slice(0, -1).every((each, at) => at < reach && each === steps[at]);
      if (fields.some(declares)) continue;
      const declaration = `/${String(steps[0])}/@xmlns:${prefix}`;
      throw new FieldMistake(index, to, problem('flow', 'map-prefix-undeclared', { prefix, declaration }));
    }
  }
}
