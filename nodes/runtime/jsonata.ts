// JSONata, through Node-RED's own, so that `$env`, `$flowContext` and `$moment` work as in a Change node.
import type { Node } from 'node-red';
import type { CompileExpression } from '../../lib/mapping/compile-field';
import { excerpt, messageOf, problem, ProblemError } from '../../lib/model/problems/problem';
import type { Red } from './node-red';

/** Node-RED takes no variables, so they travel in the message. An expression that names `msg` finds it one level down. */
const withItem = (text: string): string =>
  `($_place := $exists(_place) ? _place : $lookup($, 'msg')._place; $item := $_place.item; $index := $_place.index; (${text}))`;

/** Without a node, an expression has no context, and only the environment of the process. */
export function expressionsOf({ util }: Red, node: Node | null): CompileExpression {
  const prepare = (text: string): ReturnType<typeof util.prepareJSONataExpression> => {
    try {
      return util.prepareJSONataExpression(text, node as Node);
    } catch (error) {
      throw new ProblemError(problem('flow', 'map-bad-expression', { detail: excerpt(messageOf(error)) }));
    }
  };
  return (text) => {
    const plain = prepare(text);
    let inList: typeof plain | undefined;
    return (msg, place) =>
      new Promise((resolve, reject) => {
        const expression = place ? (inList ??= prepare(withItem(text))) : plain;
        util.evaluateJSONataExpression(expression, place ? { ...msg, _place: place } : msg, (error, result) =>
          error ? reject(error) : resolve(result),
        );
      });
  };
}
