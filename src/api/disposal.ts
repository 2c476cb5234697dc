/**
 * `using` destroys it at the end of the block. `await using` first waits for its `stop()`. In a project whose types
 * lack `Symbol.dispose`, this type is empty.
 */
export type Disposal = {
  [
    Name in 'dispose' | 'asyncDispose' as SymbolConstructor extends Record<Name, infer Key extends symbol>
      ? Key
      : never
  ]: () => Name extends 'dispose' ? void : Promise<void>;
};
