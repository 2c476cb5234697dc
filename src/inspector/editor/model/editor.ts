import type { Node } from 'jsonc-parser';
import type { EditReport, Texts } from '../../edit-protocol.js';
import type { ReportOf } from '../../protocol.js';
import { Outline } from '../../view/model/outline.js';
import type { Store } from '../../view/model/store.js';
import { Draft, memberOf, parse, type Marker } from './draft.js';
import { renameKey, type Piece } from './operations.js';
import { Revisions } from './revisions.js';
import { Sheet, type Target } from './sheet.js';
import type { Written } from './written-tree.js';

/** A larger tree opens with its branches folded. */
const MAX_NODES_IN_FULL = 150;

/** The names that mean something else in an expression. */
const RESERVED = ['true', 'false', 'null', 'undefined', 'Infinity', 'self'];

/** What the user is being asked: which node to add or to wrap in, or a subtree's name. */
export interface Question {
  readonly about: 'add' | 'wrap' | 'extract';
  readonly start: string;
}

/** The open project, and where in it the user is. */
export class Editor {
  project: ReportOf<'project'> | undefined;
  checked: ReportOf<'checked'> | undefined;
  revisions!: Revisions;
  /** The trees that the user has gone into, each with its selection by ids. The last is on show. */
  trail: { target: Target; selection: string[]; unfolded: Map<string, boolean> }[] = [];
  clipboard: readonly Piece[] = [];
  question: Question | undefined;
  tab: 'Node' | 'Keys' = 'Node';
  /** The part that is to get the keyboard once it has been drawn. */
  focus: 'tree' | 'form' | undefined = 'tree';
  private lastSubtrees: { texts: Texts; all: Editor['subtrees'] } | undefined;
  private lastSheet: Sheet | undefined;
  private lastOutline: Outline | undefined;

  constructor(readonly store: Store) {}

  get place() {
    return this.trail.at(-1)!;
  }

  get sheet(): Sheet {
    const { target } = this.place;
    const text = this.revisions.texts[target.file] ?? '';
    if (this.lastSheet?.text !== text || this.lastSheet.target !== target)
      this.lastSheet = new Sheet(text, target, this.project!.types);
    return this.lastSheet;
  }

  get selected(): Written[] {
    const { nodes, numbers } = this.sheet;
    return this.place.selection.flatMap((id) => nodes[numbers.get(id) ?? -1] ?? []);
  }

  /** The node that was selected last, or else the top. */
  get current(): Written | undefined {
    return this.selected.at(-1) ?? this.sheet.nodes[0];
  }

  get outline(): Outline {
    const { cards } = this.sheet;
    const { unfolded, selection } = this.place;
    if (this.lastOutline?.nodes !== cards) this.lastOutline = new Outline(cards);
    return (this.lastOutline = this.lastOutline.folding((node) => {
      const { path } = cards[node]!;
      return (
        !selection.some((id) => id.startsWith(`${path}/`)) &&
        !(unfolded.get(path) ?? cards.length <= MAX_NODES_IN_FULL)
      );
    }));
  }

  /** Whether the source's problems, places and keys are those of the texts on show. */
  get isCurrent(): boolean {
    return this.project?.revision === this.revisions.revision;
  }

  /** Every subtree of the project. */
  get subtrees(): (Target & { subtree: string; help: string })[] {
    const { texts } = this.revisions;
    if (this.lastSubtrees?.texts === texts) return this.lastSubtrees.all;
    const all = Object.keys(texts).flatMap((file) =>
      this.membersOf(file, 'subtrees').map(({ children }) => ({
        file,
        subtree: children![0]!.value,
        help: String(memberOf(children![1], 'description')?.value ?? `A subtree of ${file}.`),
      })),
    );
    this.lastSubtrees = { texts, all };
    return all;
  }

  /** The properties of a file's subtrees or defaults. The file on show has been parsed already. */
  membersOf(file: string, part: 'subtrees' | 'blackboard'): Node[] {
    const root = file === this.place.target.file ? this.sheet.root : parse(this.revisions.texts[file] ?? '');
    return memberOf(root, part)?.children ?? [];
  }

  receive(report: EditReport): void {
    if (report.is === 'checked') return void (this.checked = report);
    const { store } = this;
    if (report.file !== this.project?.file) {
      this.revisions = new Revisions((request) => store.send(request));
      this.trail = [];
      this.enter({ file: report.file });
      if (report.agentId !== undefined && store.watched?.history.agent.tree !== report.tree)
        store.watch(report.agentId);
    }
    this.project = report;
    this.revisions.receive(report.revision, report.texts);
  }

  enter(target: Target): void {
    this.trail.push({ target, selection: [''], unfolded: new Map() });
  }

  select(nodes: readonly (Written | undefined)[]): void {
    if (nodes.every(Boolean)) this.place.selection = nodes.map((node) => node!.id);
  }

  /** Does what the user has asked for, and shows the reason if it cannot be done. */
  attempt(work: () => unknown): void {
    const { store } = this;
    store.update(() => {
      try {
        if (store.notice?.level === 'error') store.notice = undefined;
        work();
      } catch (error) {
        store.notice = { level: 'error', text: (error as Error).message };
      }
    });
  }

  /** Edits a file, by default the one on show. If `work` returns markers, their nodes are selected. */
  change(work: (draft: Draft) => Marker[] | void, file = this.place.target.file): void {
    const draft = new Draft(this.revisions.texts[file]!);
    const offsets = work(draft)?.map(({ offset }) => offset);
    this.commit({ [file]: draft.text });
    if (!offsets?.length) return;
    this.select(
      this.sheet.nodes.filter(
        ({ item, json }) => offsets.includes(item?.offset ?? -1) || offsets.includes(json?.offset ?? -1),
      ),
    );
  }

  renameKey(from: string, to: string): void {
    const { keys, problems } = this.project!;
    if (!this.isCurrent || problems.length > 0)
      throw new Error('Fix the tree first: until it loads, the uses of a key are not known.');
    if (!/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(to) || RESERVED.includes(to))
      throw new Error(
        `"${to}" cannot stand in an expression. Use a word of your own, in letters, digits and _.`,
      );
    if (keys.some(([name]) => name === to)) throw new Error(`There is a key "${to}" already.`);
    const uses = keys.find(([name]) => name === from)?.[1] ?? [];
    const texts = Object.entries(this.revisions.texts).map(([path, text]) => {
      const draft = new Draft(text);
      renameKey(
        draft,
        from,
        to,
        uses.flatMap(([file, ...use]) => (file === path ? [use] : [])),
      );
      return [path, draft.text];
    });
    this.commit(Object.fromEntries(texts), [from, to]);
  }

  /** Refuses what the source could not be told of. */
  checkConnected(): void {
    if (!this.store.isConnected) throw new Error('Nothing can be edited until the connection is back.');
  }

  private commit(texts: Texts, renamed?: readonly string[]): void {
    this.checkConnected();
    const locked = this.project!.files.find(
      ({ path, isWritable }) => !isWritable && path in texts && texts[path] !== this.revisions.texts[path],
    );
    if (locked) throw new Error(`${locked.path} is outside the tree's folder, so it is read-only.`);
    this.revisions.edit({ texts, renamed });
  }
}
