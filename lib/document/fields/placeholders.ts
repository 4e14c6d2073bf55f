import { excerpt, problem, ProblemError } from '../../model/problems/problem';

const PLACEHOLDER = /\{\{(.*?)\}\}/;

/** Takes a text such as `Order {{id}}` apart. There is one text more than there are fields. Throws if it is malformed. */
export function splitPlaceholders(text: string): { texts: string[]; fields: string[] } {
  const pieces = text.split(PLACEHOLDER);
  const texts = pieces.filter((_, index) => index % 2 === 0);
  const fields = pieces.filter((_, index) => index % 2 === 1);
  if (texts.some((each) => each.includes('{{')) || fields.some((each) => each.trim() === ''))
    throw new ProblemError(problem('flow', 'placeholder-unclosed', { text: excerpt(text) }));
  return { texts, fields };
}
