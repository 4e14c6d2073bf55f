import { detached, elementOf, XmlAttribute, XmlElement } from '../../document/formats/xml-tree';
import { textOf } from '../../document/values/text';
import type { Transform } from '../../model/config/rules';
import { excerpt, problem, ProblemError, type Problem, type ProblemCode } from '../../model/problems/problem';

const NAME = /^(?:[\p{L}_][\p{L}\p{M}\p{Nd}_.-]*:)?[\p{L}_][\p{L}\p{M}\p{Nd}_.-]*$/u;
const FORBIDDEN_CHARACTER = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

export function isXmlName(name: string): boolean {
  // These three count as letters everywhere but in XML.
  return NAME.test(name) && !/[ªµº]/.test(name);
}

function refuse(code: ProblemCode, params?: Problem['params']): never {
  throw new ProblemError(problem('data', code, params));
}

function prefixOf(name: string): string {
  return name.slice(0, name.indexOf(':') + 1);
}

function checkedName(name: string, { attributes }: XmlElement): string {
  const prefix = prefixOf(name).slice(0, -1);
  const isBound = ['', 'xml', 'xmlns'].includes(prefix) || `xmlns:${prefix}` in attributes;
  return isXmlName(name) && isBound ? name : refuse('bad-xml-name', { name: excerpt(name, 60) });
}

function checkedText(input: unknown): string {
  if (input instanceof XmlElement || input instanceof XmlAttribute) return input.text;
  const text = input === null ? '' : (textOf(input) ?? refuse('not-a-single-value'));
  return FORBIDDEN_CHARACTER.test(text) ? refuse('bad-xml-text') : text;
}

/** A new root with one change. */
export function changeXml(root: XmlElement, target: Transform['target'], name: string, input: unknown): XmlElement {
  const { attributes, children } = root;
  if (target === 'property') {
    return new XmlElement(root.name, { ...attributes, [checkedName(name, root)]: checkedText(input) }, children);
  }
  if (target === 'value') {
    const others = children.filter((child) => typeof child !== 'string');
    return new XmlElement(root.name, attributes, [checkedText(input), ...others]);
  }
  if (target === 'type') {
    const type = input instanceof XmlElement ? input.local : checkedName(checkedText(input).trim(), root);
    // The root stays in its namespace, whether the sender gave that a prefix or not.
    return new XmlElement(type.includes(':') ? type : prefixOf(root.name) + type, attributes, children);
  }
  const child = detached(elementOf(input) ?? refuse('child-not-element'));
  // Otherwise an element of no namespace would fall into the root's default one.
  if (attributes.xmlns) child.attributes.xmlns ??= '';
  return new XmlElement(root.name, attributes, [...children, child]);
}
