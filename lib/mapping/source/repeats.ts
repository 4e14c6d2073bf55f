import { XmlElement } from '../../document/formats/xml-tree';

const LINE = /(?:line|lineitem|position|itemout|itemin)$/i;

/** Whether the element is the item of a list. A sample with one line shows that only by its names. */
export function repeats({ parent, local, hasElements }: XmlElement): boolean {
  if (!parent) return false;
  const namesakes = parent.children.filter((child) => child instanceof XmlElement && child.local === local);
  const isInPlural = [`${local}s`, `${local}es`, `${local}en`, `${local}List`].includes(parent.local);
  return namesakes.length > 1 || isInPlural || (hasElements && LINE.test(local) && !/address/i.test(local));
}
