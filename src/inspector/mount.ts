import type { World } from '../index.js';
import { checkOptions, refuse, WorldAccess } from '../internal.js';
import { LiveSession } from './source/live-session.js';
import { localLink } from './source/local-link.js';

/** How the inspector starts in a page. */
export interface MountOptions {
  /** The id of the agent to show first. */
  agent?: string;
  /** The heading. Default: "World". */
  title?: string;
}

/** An inspector in a page. */
export interface MountedInspector {
  /** Shows an agent. */
  select(agentId: string): void;
  /** Takes the view out of the page and lets go of the world, which resumes if this view had paused it. */
  close(): void;
}

/** `HTMLElement`, named so that a Node project without the DOM's types can still import this entry. */
type PageElement = typeof globalThis extends { HTMLElement: { prototype: infer Element } } ? Element : never;

/** Shows the inspector in an element, for a world that runs in the same page. */
export function mountInspector(
  world: World,
  element: PageElement,
  options: MountOptions = {},
): MountedInspector {
  const access = WorldAccess.of('mountInspector: the world', world);
  if (typeof element?.appendChild !== 'function')
    refuse('mountInspector: the element', 'an element', element);
  checkOptions('mountInspector', options, ['agent', 'title']);
  let chosen = options.agent;
  let view: MountedInspector | undefined;
  let isClosed = false;
  // Loaded late, so that Node never loads the view, and a game downloads it only once it is opened.
  void import('./view/mount.js').then(({ mountView }) => {
    if (isClosed) return;
    view = mountView(
      element,
      localLink((line) => new LiveSession(access, options.title ?? 'World', line)),
    );
    if (chosen !== undefined) view.select(chosen);
  });
  return {
    select(agentId) {
      chosen = agentId;
      view?.select(agentId);
    },
    close() {
      isClosed = true;
      view?.close();
      view = undefined;
    },
  };
}
