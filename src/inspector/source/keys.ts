import { messageOf } from '../../internal.js';
import type { AgentHandle, AgentView, Key } from '../../internal.js';
import type { Baseline, Shown } from '../protocol.js';
import { isEngineKey } from '../engine-parts.js';
import { showError } from './show.js';
import type { Show } from './show.js';

/** The keys of an agent that users have named, under one version of its tree. */
export class KeyWatch {
  /** A key goes by its name, or by its id if it is a scope's and its name is not unique. */
  readonly labels = new Map<Key, string>();
  private readonly agent: AgentHandle;
  private readonly texts = new Map<Key, string>();
  private readonly releases: (() => void)[];

  constructor(
    view: AgentView,
    private readonly show: Show,
    onWrite: (key: Key) => void,
  ) {
    const agent = (this.agent = view.handle);
    const keys = agent.keys.filter(({ name }) => !isEngineKey(name));
    const uses = new Map<string, number>();
    for (const { name } of keys) uses.set(name, (uses.get(name) ?? 0) + 1);
    const outer = agent.tree.space.keys;
    for (const key of keys)
      this.labels.set(key, uses.get(key.name) === 1 || outer.get(key.name) === key ? key.name : key.id);
    this.releases = keys
      .filter((key) => !key.derive && !agent.closed)
      .map((key) => view.observe(key, () => onWrite(key)));
  }

  baseline(): Baseline['keys'] {
    return Array.from(this.labels, ([key, name]) => ({
      name,
      value: this.read(key),
      isShared: (this.agent.cellOf(key)?.owner ?? this.agent) !== this.agent,
      isDerived: key.derive !== undefined,
    }));
  }

  read(key: Key): Shown {
    const value = key.derive ? this.derived(key.derive) : this.stored(this.agent.content(key));
    this.texts.set(key, value.text);
    return value;
  }

  /** The keys that have changed with no write: derived ones, and objects that were changed in place. */
  *drifted(): Generator<[label: string, value: Shown]> {
    for (const [key, label] of this.labels) {
      const before = this.texts.get(key);
      const value = this.read(key);
      if (value.text !== before) yield [label, value];
    }
  }

  write(label: string, json: string): void {
    const key = [...this.labels].find(([, other]) => other === label)?.[0];
    if (!key) throw new Error(`There is no key "${label}".`);
    if (key.derive) throw new Error(`Key "${label}" is derived. Write the keys that it is made from.`);
    let value: unknown;
    try {
      value = json.trim() === 'undefined' ? undefined : JSON.parse(json);
    } catch (cause) {
      throw new Error(`The value for "${label}" is not JSON: ${messageOf(cause)}`, { cause });
    }
    this.agent.write(key, value);
  }

  close(): void {
    for (const release of this.releases) release();
  }

  private stored(content: unknown): Shown {
    return content === undefined ? { text: 'undefined', isEditable: true } : this.show(content);
  }

  private derived(derive: NonNullable<Key['derive']>): Shown {
    try {
      return { text: this.show(derive(this.agent)).text, isEditable: false };
    } catch (error) {
      return { text: `threw: ${showError(error, this.show)}`, isEditable: false };
    }
  }
}
