import type { TakenEntry } from '../blackboard/queue.js';
import { addTicket, keyOf } from '../claims/tickets.js';
import { setClock } from '../world/time-scale.js';
import type { Target } from './import-guards.js';
import type { AgentRecord } from './records.js';

/** Loads state that few agents have: a time scale, the kept values of mounted nodes, and claim tickets. */
export function loadExtras({
  agent,
  match,
  reader,
  record,
}: Target & { readonly record: AgentRecord }): void {
  const { shift } = reader;
  if (record.time) setClock(agent, record.time[0], record.time[1] + shift, record.time[2] + shift);
  for (const [id, stored, isTime] of record.kept ?? []) {
    const value = reader.value(stored);
    (agent.more.keptByName ??= new Map()).set(id, {
      value: isTime ? (value as number) + shift : value,
      isTime,
    });
  }
  for (const { node: index, turn, reserved } of record.claims ?? []) {
    const node = match.node(index);
    // After `restoreAgent`, a claim on a shared key waits its turn again. The original agent keeps the reservation.
    if (
      node === undefined ||
      (reader.isSingleAgent && agent.promote(keyOf(node)).owner.serial !== agent.serial)
    )
      continue;
    const ticket = addTicket(agent, node);
    if (reserved !== undefined) ticket.reserved = reader.value(reserved) as TakenEntry;
    if (turn !== undefined) ticket.line.join(ticket, turn);
  }
}
