import type { Storage } from './project-files.js';

const keyOf = (path: string) => `rx-behavior-tree draft ${path}`;

/** The files of a game in a page. Unsaved text goes to the tab's storage, where it counts while the file is as it was. */
export function pageStorage(
  texts: Map<string, string>,
  resolve: ((path: string) => string | undefined) | undefined,
  onSave: (text: string, file: string) => void,
): Storage {
  return {
    read: (path) => texts.get(path) ?? resolve?.(path),
    mayWrite: () => true,
    write(path, text) {
      onSave(text, path);
      texts.set(path, text);
    },
    drafts: {
      get(path, stored) {
        const [base, text] =
          ifAllowed(() => JSON.parse(sessionStorage.getItem(keyOf(path)) ?? '[]') as string[]) ?? [];
        return base === stored ? text : undefined;
      },
      set: (path, ...pair) => ifAllowed(() => sessionStorage.setItem(keyOf(path), JSON.stringify(pair))),
    },
  };
}

/** A sandboxed frame has no storage, and a full one takes no more. Editing works without it. */
function ifAllowed<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
