import { Observable } from 'rxjs';
import type { LifecycleEvent, Outcome, State } from '../api/events.js';
import type { NodeStream } from '../api/world.js';
import type { AgentState } from '../runtime/agent-state.js';
import { visibleStateOf } from '../runtime/events.js';
import type { VisibleState } from '../runtime/events.js';
import { ALL_STATES } from '../runtime/listeners.js';
import { agentEvents } from './event-streams.js';

/** What `agent.node` returns. */
export class NodeOfAgent extends Observable<LifecycleEvent> implements NodeStream {
  constructor(
    private readonly agent: AgentState,
    private readonly path: string,
  ) {
    super(
      agentEvents(agent, { states: ALL_STATES, names: [path], accepts: ({ info }) => info.path === path }),
    );
  }

  get state(): State {
    return this.visible.state;
  }

  get outcome(): Outcome | undefined {
    return this.visible.outcome;
  }

  private get visible(): VisibleState {
    const node = this.agent.tree.at(this.path);
    return node ? visibleStateOf(this.agent, node) : { state: 'none' };
  }
}
