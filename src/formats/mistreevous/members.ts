// A file's names reach what the agent's author wrote, and nothing that the language gives every object.

const isInherent = (name: string): boolean => name in Function.prototype || name === 'prototype';

/** The agent and its classes' prototypes, without the last link, which is `Object.prototype`. */
function* layersOf(self: unknown): Generator<object> {
  for (let layer = self; layer !== null && layer !== undefined;) {
    const next: unknown = Object.getPrototypeOf(layer);
    if (next !== null || layer === self) yield layer;
    layer = next;
  }
}

/** A property or method of the agent, or `undefined`. */
export function memberOf(self: unknown, name: string): unknown {
  if (isInherent(name)) {
    const owner = [...layersOf(self)].find((layer) => Object.hasOwn(layer, name));
    if (typeof owner !== 'object' || name === 'constructor') return undefined;
  }
  return (self as Record<string, unknown> | null | undefined)?.[name];
}

/** The names of the agent's methods. No getter is called to find them. */
export function methodsOf(self: unknown): string[] {
  return [...layersOf(self)].flatMap((layer) =>
    Object.entries(Object.getOwnPropertyDescriptors(layer))
      .filter(([name, { value }]) => typeof value === 'function' && !isInherent(name))
      .map(([name]) => name),
  );
}
