// Transforms read the input and change a copy of it.
import { readDocument, type Document } from '../../document/document';
import { plainKeys } from '../../document/fields/accessor';
import { compileField, valueOf, type Field, type Subject } from '../../document/fields/field';
import { parseField } from '../../document/fields/field-syntax';
import { detached, elementOf, writeXml, XmlElement } from '../../document/formats/xml-tree';
import { textOf } from '../../document/values/text';
import { TRANSFORM_TARGETS, type Transform } from '../../model/config/rules';
import { excerpt, problem, ProblemError, type Problem, type ProblemCode } from '../../model/problems/problem';
import { changeJson, copyOf } from './json';
import { changeXml, isXmlName } from './xml';

export type Transformer = (subject: Subject) => { document: Document; properties: Record<string, unknown> };

export interface TransformStep {
  target: Transform['target'];
  name: string;
  /** Where the name leads in JSON: several keys if it is written as a path. */
  keys: string[];
  source?: Field;
  value?: unknown;
}

/** Properties that Node-RED or these nodes rely on. */
const RESERVED = new Set('payload req res dispatch run _msgid _linkSource __proto__ constructor prototype'.split(' '));

function refuse(code: ProblemCode, params?: Problem['params']): never {
  throw new ProblemError(problem('routing', code, params));
}

function propertyName(written: string): string {
  const name = written.replace(/^msg[.:]/, '');
  if (RESERVED.has(name)) refuse('property-reserved', { name });
  return /^[^.[\]]+$/.test(name) ? name : refuse('property-nested', { name: excerpt(name, 60) });
}

/** A name is one key, whatever it holds, unless it begins as a path does. */
function keysOf(name: string): string[] {
  if (!/^(?:\$[.[]|\/)/.test(name)) return [name];
  const syntax = parseField(name);
  const keys = syntax.form === 'path' ? plainKeys(syntax.steps) : undefined;
  return keys?.every((key) => typeof key === 'string') ? keys : refuse('name-not-plain', { name: excerpt(name, 60) });
}

export function compileTransform(saved: Record<string, unknown>): TransformStep {
  const target = TRANSFORM_TARGETS.find((known) => known === saved.target) ?? refuse('transform-malformed');
  const name = textOf(saved.name)?.trim() ?? '';
  const sourceText = textOf(saved.source)?.trim();
  const source = sourceText ? compileField(sourceText) : undefined;
  const { value } = saved;
  // The editor saves an unused input as an empty string.
  const hasValue = value !== undefined && value !== '';

  if (hasValue && (target === 'root' || target === 'child')) refuse('source-needed', { target });
  if (hasValue && source) refuse('source-and-value');
  if (!source && (target === 'child' || (target === 'root' && sourceText === ''))) refuse('source-blank');
  if (!source && value === undefined && target !== 'root') refuse('source-or-value-needed', { target });
  const needsName =
    target === 'property' || target === 'msg' || (target === 'child' && source?.syntax.form !== 'search');
  if (needsName && !name) refuse('name-needed', { target });
  if (target === 'type' && !source && !isXmlName(textOf(value)?.trim() ?? '')) {
    refuse('bad-xml-name', { name: excerpt(textOf(value) ?? '', 60) });
  }
  if (target === 'msg') return { target, name: propertyName(name), keys: [], source, value };
  return { target, name, keys: needsName ? keysOf(name) : [name], source, value };
}

/** The first value that the source selects. An array stays whole: keeping only its first item would lose the rest. */
function inputOf({ source, value }: TransformStep, subject: Subject): unknown {
  if (!source) return value;
  const [first] = source.locate(subject);
  if (first === undefined) throw new ProblemError(problem('data', 'source-not-found', { field: source.text }));
  return first;
}

function rootOf(step: TransformStep, subject: Subject): Document {
  if (!step.source) {
    const isXml = subject.document.kind === 'xml';
    return isXml ? { kind: 'xml', root: new XmlElement('PropertySet', {}, []) } : { kind: 'json', value: {} };
  }
  const input = inputOf(step, subject);
  const element = elementOf(input);
  return element ? { kind: 'xml', root: detached(element) } : readDocument(copyOf(input));
}

/** An element with children is passed as XML text. */
function plainValue(input: unknown): unknown {
  return input instanceof XmlElement && input.hasElements ? writeXml(detached(input)) : copyOf(valueOf(input));
}

export function combineTransforms(steps: TransformStep[], rule: string): Transformer {
  const root = steps.find(({ target }) => target === 'root');
  const others = steps.filter((step) => step !== root);
  return (subject) => {
    try {
      let document = root ? rootOf(root, subject) : subject.document;
      const properties: Record<string, unknown> = {};
      for (const step of others) {
        const { target, name, keys } = step;
        const input = inputOf(step, subject);
        if (target === 'msg') properties[name] = plainValue(input);
        else if (document.kind === 'xml')
          document = { kind: 'xml', root: changeXml(document.root, target, name, input) };
        else {
          const own = document === subject.document ? copyOf(document.value) : document.value;
          document = { kind: 'json', value: changeJson(own, target, keys, plainValue(input)) };
        }
      }
      return { document, properties };
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      throw new ProblemError(problem(error.problem.class, 'transform-failed', { rule }, [error.problem]));
    }
  };
}
