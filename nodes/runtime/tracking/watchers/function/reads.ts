// Tells whether code has looked at a property, however it is written: by name, by destructuring or by a computed name.
import type { Message } from '../../../node-red';

/** A witness is a second property, which whatever takes the whole object reads too. Those reads do not count. */
export const WITNESS_OF_COPIES = Symbol('witness');
export const WITNESS_OF_COPIES_AND_JSON = '_dispatchWitness';

export class Reads {
  private balance = 0;
  private value: unknown;
  private watching = true;

  constructor(
    private readonly object: Message,
    private readonly name: string,
    private readonly witness: string | symbol,
  ) {
    this.value = object[name];
    const visible = { enumerable: true, configurable: true };
    Reflect.defineProperty(object, name, {
      ...visible,
      get: () => ((this.balance += 1), this.value),
      set: (value: unknown) => {
        this.value = value;
      },
    });
    Reflect.defineProperty(object, witness, { ...visible, get: () => void (this.balance -= 1), set: () => {} });
  }

  get any(): boolean {
    return this.balance > 0;
  }

  /** Call it for each object that leaves the code's hands. It may be the watched one, or a copy. */
  release(object: Message = this.object): void {
    Reflect.deleteProperty(object, this.witness);
    if (object !== this.object || !this.watching) return;
    this.watching = false;
    if (Object.getOwnPropertyDescriptor(object, this.name)?.get)
      Reflect.defineProperty(object, this.name, { value: this.value, writable: true });
  }
}
