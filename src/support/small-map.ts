/** A map that mostly holds one entry. A `Map` whose only entry comes and goes keeps making new tables. */
export class SmallMap<K extends object, V> {
  private firstKey: K | undefined = undefined;
  private firstValue: V | undefined = undefined;
  private others: Map<K, V> | undefined = undefined;

  get(key: K): V | undefined {
    return key === this.firstKey ? this.firstValue : this.others?.get(key);
  }

  set(key: K, value: V): void {
    if (this.firstKey === undefined && this.others === undefined) this.firstKey = key;
    if (this.firstKey === key) this.firstValue = value;
    else (this.others ??= new Map()).set(key, value);
  }

  /** Removes an entry, and returns its value. */
  take(key: K): V | undefined {
    if (key !== this.firstKey)
      return this.others === undefined ? undefined : this.takeOther(this.others, key);
    this.firstKey = undefined;
    return this.firstValue;
  }

  private takeOther(others: Map<K, V>, key: K): V | undefined {
    const value = others.get(key);
    if (others.delete(key) && others.size === 0) this.others = undefined;
    return value;
  }
}
