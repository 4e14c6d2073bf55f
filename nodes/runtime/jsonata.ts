// JSONata, through Node-RED's own, so that `$env`, `$flowContext` and `$moment` work as in a Change node.
import type { Node } from 'node-red';
import type { CompileExpression } from '../../lib/mapping/compile-field';
import { isJsonObject } from '../../lib/model/objects';
import { excerpt, messageOf, problem, ProblemError } from '../../lib/model/problems/problem';
import type { Red } from './node-red';

/** Node-RED takes no variables, so they travel in the message. An expression that names `msg` finds it one level down. */
const withItem = (text: string): string =>
  `($_place := $exists(_place) ? _place : $lookup($, 'msg')._place; $item := $_place.item; $index := $_place.index; (${text}))`;

interface Syntax {
  type: string;
  value?: unknown;
  steps?: Syntax[];
  stages?: unknown;
}

/** Whether it is a path that goes on from each of several items. JSONata gives one result of those as a plain value. */
function runsThroughList({ steps = [] }: Syntax, msg: unknown): boolean {
  let reached = msg;
  for (const [index, { type, value, stages }] of steps.slice(0, -1).entries()) {
    if (index === 0 && (value === 'msg' || type === 'variable')) continue;
    if (type !== 'name' || stages || !isJsonObject(reached)) return false;
    const values = [reached[String(value)]].flat();
    if (values.length > 1) return true;
    [reached] = values;
  }
  return false;
}

/** Without a node, an expression has no context, and only the environment of the process. */
export function expressionsOf({ util }: Red, node: Node | null): CompileExpression {
  const prepare = (text: string): ReturnType<typeof util.prepareJSONataExpression> => {
    try {
      return util.prepareJSONataExpression(text, node as Node);
    } catch (error) {
      throw new ProblemError(problem('flow', 'map-bad-expression', { detail: excerpt(messageOf(error)) }));
    }
  };
  return (text, keepsLists) => {
    const plain = prepare(text);
    const finish = (result: unknown, msg: unknown): unknown =>
      keepsLists && result !== undefined && !Array.isArray(result) && runsThroughList(plain.ast() as Syntax, msg)
        ? [result]
        : result;
    let inList: typeof plain | undefined;
    return (msg, place) =>
      new Promise((resolve, reject) => {
        const expression = place ? (inList ??= prepare(withItem(text))) : plain;
        util.evaluateJSONataExpression(expression, place ? { ...msg, _place: place } : msg, (error, result) =>
          error ? reject(error) : resolve(finish(result, msg)),
        );
      });
  };
}
