import type { Texts } from '../edit-protocol.js';

const BOM = '\uFEFF';

/** Where a project's files are kept. */
export interface Storage {
  /** `undefined` if there is no such file. */
  read(path: string): string | undefined;
  mayWrite(path: string): boolean;
  write(path: string, text: string): void;
  /** Keeps unsaved text somewhere, for a source that does not outlast the page. */
  readonly drafts?: {
    get(path: string, stored: string): string | undefined;
    set(path: string, stored: string, text: string): void;
  };
  watch?(path: string, onChange: () => void): void;
}

interface File {
  /** As it was last read or written, with any byte order mark. */
  stored: string;
  /** Without it, and with the edits that have yet to be saved. */
  text: string;
  isInConflict: boolean;
  readonly isWritable: boolean;
}

const bare = (text: string): string => (text.startsWith(BOM) ? text.slice(1) : text);
const isSaved = ({ stored, text }: File): boolean => bare(stored) === text;

/** The files of one project, as they are stored and as they have been edited. */
export class ProjectFiles {
  private readonly files = new Map<string, File>();

  constructor(
    private readonly storage: Storage,
    private readonly onChange: () => void,
  ) {}

  get texts(): Texts {
    return Object.fromEntries(Array.from(this.files, ([path, { text }]) => [path, text]));
  }

  get states() {
    return Array.from(this.files, ([path, file]) => {
      const { isWritable, isInConflict } = file;
      return { path, isWritable, isInConflict, isSaved: isSaved(file) };
    });
  }

  /** A file's stored text. The file is the project's from now on. */
  open(path: string): string | undefined {
    const stored = this.files.get(path)?.stored ?? this.storage.read(path);
    if (stored === undefined || this.files.has(path)) return stored;
    this.files.set(path, {
      stored,
      text: this.storage.drafts?.get(path, stored) ?? bare(stored),
      isInConflict: false,
      isWritable: this.storage.mayWrite(path),
    });
    this.storage.watch?.(path, this.onChange);
    return stored;
  }

  edit(texts: Texts): void {
    const refused = Object.keys(texts).find((path) => !this.files.get(path)?.isWritable);
    if (refused !== undefined) throw new Error(`${refused} is not one of the files that may be edited.`);
    for (const [path, text] of Object.entries(texts)) {
      const file = Object.assign(this.files.get(path)!, { text });
      this.storage.drafts?.set(path, file.stored, text);
    }
  }

  /** Takes in what has changed in storage. A file with unsaved edits is in conflict, unless those are to go. Returns whether any text is new. */
  refresh(dropsEdits = false): boolean {
    let isChanged = false;
    for (const [path, file] of this.files) {
      const stored = this.storage.read(path) ?? file.stored;
      file.isInConflict =
        stored !== file.stored && !dropsEdits && !isSaved(file) && bare(stored) !== file.text;
      if (stored === file.stored || file.isInConflict) continue;
      Object.assign(file, { stored, text: bare(stored) });
      isChanged = true;
    }
    return isChanged;
  }

  save(): void {
    const conflict = this.states.find(({ isInConflict }) => isInConflict);
    if (conflict) throw new Error(`Nothing was saved, because ${conflict.path} has changed on disk.`);
    for (const [path, file] of this.files) {
      if (isSaved(file)) continue;
      const stored = (file.stored.startsWith(BOM) ? BOM : '') + file.text;
      this.storage.write(path, stored);
      file.stored = stored;
    }
  }
}
