interface Stoppable {
  stop(): Promise<void>;
  destroy(): void;
}

/** Makes a class work with `using` and `await using`. */
export function addDisposal(prototype: Stoppable): void {
  // Where the host lacks the symbols, esbuild and Babel compile `using` to these.
  const { dispose = Symbol.for('Symbol.dispose'), asyncDispose = Symbol.for('Symbol.asyncDispose') } =
    Symbol as { dispose?: symbol; asyncDispose?: symbol };
  Object.assign(prototype, {
    [dispose](this: Stoppable) {
      this.destroy();
    },
    async [asyncDispose](this: Stoppable) {
      await this.stop();
      this.destroy();
    },
  });
}
