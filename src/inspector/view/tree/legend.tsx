import { StateLabel, type Look } from '../parts/icon.js';

const LOOKS: readonly Look[] = [
  'none',
  'initializing',
  'running',
  'suspending',
  'suspended',
  'resuming',
  'stopping',
  'success',
  'failure',
  'stopped',
];

/** The icon and outline of each state. */
export function Legend() {
  return (
    <div class="legend" role="group" aria-label="Legend">
      {LOOKS.map((look) => (
        <StateLabel look={look} />
      ))}
    </div>
  );
}
