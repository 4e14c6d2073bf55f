// How the fields of a map have changed. A field is known by its target.
import type { MapField } from '../model/config/map-fields';
import { canonical } from '../model/config/snapshots';
import type { ConfigurationWords } from './words';

export function compareFields(before: MapField[], after: MapField[], words: ConfigurationWords): string[] {
  const [old, now] = [before, after].map((fields) => new Map(fields.map((field) => [field.to ?? '', field]))) as [
    Map<string, MapField>,
    Map<string, MapField>,
  ];
  const changes = [...now].flatMap(([field, saved]) => {
    const was = old.get(field);
    if (!was) return words.say('map-field-added', { field, to: words.mapField(saved) });
    if (canonical(was) === canonical(saved)) return [];
    const [from, to] = [words.mapField(was), words.mapField(saved)];
    return words.say(from === to ? 'map-field-edited' : 'map-field-changed', { field, from, to });
  });
  const removed = [...old.keys()].filter((field) => !now.has(field));
  const orderIn = (some: typeof old, others: typeof old): string =>
    canonical([...some.keys()].filter((field) => others.has(field)));
  return [
    ...changes,
    ...removed.map((field) => words.say('map-field-removed', { field })),
    ...(orderIn(old, now) === orderIn(now, old) ? [] : [words.say('map-fields-moved')]),
  ];
}
