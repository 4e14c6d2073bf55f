import { XmlElement } from '../../document/formats/xml-tree';

const LINE = /(?:line|lineitem|position|itemout|itemin)$/i;

/** Whether the element is the item of a list. A sample with one line shows that only by its names. */
export function repeats(element: XmlElement): boolean {
  const { parent, local, hasElements } = element;
  if (!parent) return false;
  const hasNamesake = parent.children.some(
    (child) => child !== element && child instanceof XmlElement && child.local === local,
  );
  const isInPlural = [`${local}s`, `${local}es`, `${local}en`, `${local}List`].includes(parent.local);
  return hasNamesake || isInPlural || (hasElements && LINE.test(local) && !/address/i.test(local));
}
