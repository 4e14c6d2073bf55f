// Encrypts tokens for the store, with secrets that only Node-RED's credentials and settings have.
import { createCipheriv, createDecipheriv, randomBytes, scrypt } from 'node:crypto';
import { promisify } from 'node:util';

const CIPHER = 'aes-256-gcm';
const IV = 12;
const TAG = 16;

export class Seal {
  private keys: Promise<Buffer[]> | undefined;

  /** Any one of the secrets opens what was sealed, and only for the same `purpose`. So one of them may be replaced. */
  constructor(
    private readonly secrets: string[],
    private readonly purpose: string,
  ) {}

  async close(value: object): Promise<string> {
    const boxes = (await this.derived()).map((key) => {
      const iv = randomBytes(IV);
      const cipher = createCipheriv(CIPHER, key, iv);
      const content = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
      return Buffer.concat([iv, cipher.getAuthTag(), content]).toString('base64url');
    });
    return boxes.join('.');
  }

  /** Undefined if none of the secrets fits. */
  async open<Value>(sealed: string | null): Promise<Value | undefined> {
    const boxes = sealed?.split('.').map((box) => Buffer.from(box, 'base64url')) ?? [];
    for (const key of boxes.length > 0 ? await this.derived() : []) {
      for (const box of boxes) {
        try {
          const decipher = createDecipheriv(CIPHER, key, box.subarray(0, IV), { authTagLength: TAG });
          decipher.setAuthTag(box.subarray(IV, IV + TAG));
          return JSON.parse(
            Buffer.concat([decipher.update(box.subarray(IV + TAG)), decipher.final()]).toString(),
          ) as Value;
        } catch {
          // It was sealed with another secret.
        }
      }
    }
    return undefined;
  }

  private derived(): Promise<Buffer[]> {
    const derive = promisify<string, string, number, Buffer>(scrypt);
    return (this.keys ??= Promise.all(this.secrets.map((secret) => derive(secret, this.purpose, 32))));
  }
}
