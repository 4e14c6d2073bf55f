// Each secret of a record gets a mask of its own. So an edit may reorder or drop whatever it likes, and each mask that
// is left still says which value it stands for.
import { isSecretName } from '../model/secrets';
import { isSecretIn, namesInside, type NameTest } from './fields';
import { replaceInText } from './text';

export const MASK = '********';

type Secret = string | number;

function replaceIn(
  value: unknown,
  replace: (secret: Secret) => Secret,
  secret: boolean,
  isSecret: NameTest = isSecretName,
): unknown {
  if (secret && value !== '' && (typeof value === 'string' || typeof value === 'number')) return replace(value);
  if (typeof value === 'string') return replaceInText(value, (found) => String(replace(found)));
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => replaceIn(item, replace, secret));
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      name,
      replaceIn(field, replace, secret || isSecretIn(value, name, isSecret), namesInside(name)),
    ]),
  );
}

/** The masks of one record. Values are text or plain JSON. */
export class Masks {
  private readonly masks = new Map<Secret, string>();

  /** The secrets that have been hidden so far. */
  get secrets(): string[] {
    return [...this.masks.keys()].map(String);
  }

  /** `isSecret` tests the names at the value's top level. */
  hide<Value>(value: Value, isSecret?: NameTest): Value {
    return replaceIn(value, (secret) => this.maskOf(secret), false, isSecret) as Value;
  }

  /** Puts secrets back, but only where they would be hidden again. Other masks stay as they are. */
  restore<Value>(value: Value, fits: (secret: Secret) => boolean = () => true): Value {
    const secrets = new Map<Secret, Secret>();
    for (const [secret, mask] of this.masks) if (fits(secret)) secrets.set(mask, secret);
    return replaceIn(value, (found) => secrets.get(found) ?? found, false) as Value;
  }

  private maskOf(secret: Secret): string {
    const mask = this.masks.get(secret) ?? (this.masks.size === 0 ? MASK : `${MASK}#${this.masks.size + 1}`);
    this.masks.set(secret, mask);
    return mask;
  }
}
