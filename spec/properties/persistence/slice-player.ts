import { incrementalSaver, restore, snapshot, type Slice } from 'rx-behavior-tree/persistence';
import { VirtualTimeScheduler } from 'rxjs';
import { buildTree } from '../builder.js';
import { Probe } from '../probe.js';
import { PersistentPlayer, throughJson } from './player.js';

/** At each `save` step it finishes the last incremental save, checks it against a snapshot, and begins the next. */
export class SlicePlayer extends PersistentPlayer {
  private readonly saver = incrementalSaver(this.world);
  private readonly stored: unknown[] = [];
  private running: { slices: Iterator<Slice>; expected: unknown } | undefined;

  protected override save(): void {
    if (this.running) {
      while (this.takeSlice());
      expect(this.restored(this.stored)).toEqual(this.restored(this.running.expected));
    }
    const expected = throughJson(snapshot(this.world));
    this.running = { slices: this.saver.save()[Symbol.iterator](), expected };
    // The first slice runs out of time after 0 to 2 entries, so that the world changes under the rest.
    let steps = this.stored.length % 3;
    const clock = jest.spyOn(performance, 'now').mockImplementation(() => (steps-- < 0 ? 1000 : 0));
    this.takeSlice();
    clock.mockRestore();
  }

  private takeSlice(): boolean {
    const { done, value } = this.running!.slices.next();
    if (!done) this.stored.push(throughJson(value));
    return !done;
  }

  /** Two worlds that have just been restored number their tables alike. */
  private restored(data: unknown) {
    const probe = Object.assign(new Probe(), { isRestoring: true });
    const world = restore(data, {
      ...this.worldOptions,
      clock: this.scenario.setup.clock ? new VirtualTimeScheduler() : 'manual',
      trees: [buildTree(this.versions.at(-1)!, probe)],
      prepare: (world) => world.errors$.subscribe(),
    });
    const result = snapshot(world);
    world.destroy();
    return result;
  }
}
