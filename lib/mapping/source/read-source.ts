import { readDocument, type Document } from '../../document/document';
import { unlessProblem } from '../../model/problems/problem';

/** Text of several lines that is neither JSON nor XML is read as CSV rows, if names are going to be looked for in it. */
export function readSource(payload: unknown, hasNames: boolean): Document {
  const document = readDocument(payload);
  if (document.kind !== 'other' || !hasNames) return document;
  const hasRows = (typeof payload === 'string' || Buffer.isBuffer(payload)) && payload.includes('\n');
  return (hasRows && unlessProblem(() => readDocument(payload, undefined, 'csv'))) || document;
}
