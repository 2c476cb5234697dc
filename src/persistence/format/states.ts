import { Bit, Ending, outcomeOf, stageOf, STATES } from '../../internal.js';
import { DamagedData } from './envelope.js';

// A node's word, in words: "stopping success from-running decided open". The kernel's bits may change from
// release to release, but these names may not.

const FLAGS: Readonly<Record<string, Bit>> = {
  decided: Bit.Decided,
  errored: Bit.Errored,
  open: Bit.Open,
  postponed: Bit.Postponed,
  held: Bit.Held,
  parked: Bit.Parked,
  'stop-asked': Bit.StopAsked,
  'go-asked': Bit.GoAsked,
  'passed-over': Bit.PassedOver,
  'has-marks': Bit.HasMarks,
  disturbed: Bit.Disturbed,
  cleaning: Bit.Cleaning,
  'owes-stop': Bit.OwesStop,
  initialized: Bit.Initialized,
  ran: Bit.Ran,
};

const PARTS: ReadonlyMap<string, number> = new Map([
  ...STATES.map((state, stage) => [state, stage] as const),
  ...STATES.map((state, stage) => [`from-${state}`, stage << Bit.FromShift] as const),
  ['success', Ending.Success],
  ['failure', Ending.Failure],
  ['stopped', Ending.Stopped],
  ...Object.entries(FLAGS),
]);

/** A settled node's word as text. */
export function wordToText(word: number): string {
  const from = (word & Bit.From) >> Bit.FromShift;
  const flags = Object.keys(FLAGS).filter((name) => word & FLAGS[name]!);
  return [STATES[stageOf(word)], outcomeOf(word), from && `from-${STATES[from]}`, ...flags]
    .filter(Boolean)
    .join(' ');
}

/** The word that a text stands for. */
export function textToWord(text: string): number {
  return text.split(' ').reduce((word, part) => {
    if (!PARTS.has(part)) throw new DamagedData(`"${part}" is no state of a node.`);
    return word | PARTS.get(part)!;
  }, 0);
}
