import type { EditRequest, Texts } from '../../edit-protocol.js';

const MAX_UNDO = 500;

/** Texts to go back or forward to. `renamed` is a key's old and new name on that way. */
interface Step {
  readonly texts: Texts;
  readonly renamed?: readonly string[];
}

/** The texts in the editor, and their past. An edit shows at once, and the source hears of it afterwards. */
export class Revisions {
  texts: Texts = {};
  revision = '';
  readonly undoable: Step[] = [];
  readonly redoable: Step[] = [];
  /** Those that the source may report before it has heard of the latest. */
  private readonly passed = new Set<string>();

  constructor(private readonly send: (request: EditRequest) => void) {}

  /** Takes the source's texts, if they are not ours. Undo brings ours back, so a change from elsewhere loses nothing. */
  receive(revision: string, texts: Texts): void {
    if (revision === this.revision) this.passed.clear();
    if (revision === this.revision || this.passed.has(revision)) return;
    if (Object.keys(this.texts).some((path) => this.texts[path] !== texts[path]))
      this.undoable.push({ texts: this.texts });
    this.redoable.length = 0;
    this.passed.clear();
    this.revision = revision;
    this.texts = texts;
  }

  /** For when the line was lost, and the last edits may have been too. */
  expectNothing(): void {
    this.passed.clear();
  }

  edit(step: Step): void {
    if (Object.keys(step.texts).every((path) => step.texts[path] === this.texts[path])) return;
    this.redoable.length = 0;
    this.take(step, this.undoable);
  }

  undo(): void {
    if (this.undoable.length > 0) this.take(this.undoable.pop()!, this.redoable);
  }

  redo(): void {
    if (this.redoable.length > 0) this.take(this.redoable.pop()!, this.undoable);
  }

  private take({ texts, renamed }: Step, wayBack: Step[]): void {
    const base = this.revision;
    const changed = Object.fromEntries(
      Object.entries(texts).filter(([path, text]) => text !== this.texts[path]),
    );
    if (wayBack.push({ texts: this.texts, renamed: renamed?.toReversed() }) > MAX_UNDO) wayBack.shift();
    this.passed.add(base);
    this.texts = { ...this.texts, ...changed };
    this.revision = String(Math.random());
    this.send({ is: 'edit', base, revision: this.revision, texts: changed, renamed });
  }
}
