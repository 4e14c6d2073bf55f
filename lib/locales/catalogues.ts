import deApi from './de/api.json';
import deEngine from './de/engine.json';
import deRules from './de/rules.json';
import deSnapshots from './de/snapshots.json';
import enApi from './en-US/api.json';
import enEngine from './en-US/engine.json';
import enRules from './en-US/rules.json';
import enSnapshots from './en-US/snapshots.json';

/** The sentence for each problem code. `__name__` stands for a parameter, as in Node-RED's own locale files. */
export const catalogues: Record<'en-US' | 'de', Record<string, string>> = {
  'en-US': { ...enRules, ...enEngine, ...enApi, ...enSnapshots },
  de: { ...deRules, ...deEngine, ...deApi, ...deSnapshots },
};
