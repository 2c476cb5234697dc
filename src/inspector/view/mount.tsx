import { render } from 'preact';
import type { Link } from '../protocol.js';
import { App } from './app.js';
import { Store, type ViewHost } from './model/store.js';
import { keepingFocus } from './parts/focus.js';
import { base } from './styles/base.js';
import { panels } from './styles/panels.js';
import { timeline } from './styles/timeline.js';
import { tree } from './styles/tree.js';

/** A view that is on a page. */
interface View {
  /** Watches an agent. */
  select(agentId: string): void;
  edit(file: string): void;
  /** Stops listening, and takes the view off the page. */
  close(): void;
}

interface ViewOptions extends ViewHost {
  /** It then takes the keyboard at once. */
  isWholePage?: boolean;
}

/** A source that lets this many checks go by with no report is taken to hang. Checks, unlike ms, stand still in a sleeping tab. */
const MAX_QUIET_CHECKS = 4;
const CHECK_INTERVAL = 500;

/** Fills `element` with a view of whatever is at the other end of `link`. */
export function mountView(element: Element, link: Link, options: ViewOptions): View {
  // A host of its own, since a shadow root cannot be taken off an element again.
  const host = element.appendChild(document.createElement('div'));
  const root = host.attachShadow({ mode: 'open' });
  // Unlike a style element, a constructed sheet needs no leave from a content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(base + panels + tree + timeline);
  root.adoptedStyleSheets = [sheet];

  let frame: number | undefined;
  let isClosed = false;
  const draw = () => {
    frame = undefined;
    store.watched?.refold();
    keepingFocus(root, () => render(isClosed ? null : <App store={store} />, root));
  };
  const store = new Store(link, () => (frame ??= requestAnimationFrame(draw)), options);
  let quietChecks = 0;
  const watchdog = setInterval(() => {
    if (++quietChecks > MAX_QUIET_CHECKS && store.line === 'open')
      store.update(() => (store.line = 'silent'));
  }, CHECK_INTERVAL);
  const stopListening = link.listen((report) => {
    quietChecks = 0;
    store.update(() => store.receive(report));
  });
  draw();
  if (options.isWholePage) root.querySelector<HTMLElement>('.app')!.focus();

  return {
    select(agentId) {
      if (!isClosed) store.update(() => store.watch(agentId));
    },
    edit: (file) => void store.edit(file),
    close() {
      isClosed = true;
      clearInterval(watchdog);
      stopListening();
      draw();
      host.remove();
    },
  };
}
