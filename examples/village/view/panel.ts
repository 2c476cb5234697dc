import { fromEvent, map, scan, startWith, tap, type Observable } from 'rxjs';
import { MODES, type Comparison } from '../game/comparison.js';
import { REGULARS } from '../game/guard.js';

const CROWDS = [REGULARS.length, 20, 50, 100, 300, 1000, 3000, 5000, 10_000];

/** An element that index.html is known to have. */
export function byId<E extends HTMLElement>(id: string): E {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element as E;
}

/** Whether a button is pressed in. */
export function toggle(id: string): Observable<boolean> {
  const button = byId(id);
  return fromEvent(button, 'click').pipe(
    scan((isOn) => !isOn, false),
    startWith(false),
    tap((isOn) => button.setAttribute('aria-pressed', String(isOn))),
  );
}

/** The number of guards that the slider asks for. */
export function crowdSizes(): Observable<number> {
  const slider = byId<HTMLInputElement>('crowd');
  slider.max = String(CROWDS.length - 1);
  return fromEvent(slider, 'input').pipe(
    startWith(undefined),
    map(() => CROWDS[slider.valueAsNumber] ?? REGULARS.length),
    tap(
      (size) =>
        (slider.ariaValueText = byId('crowd-size').textContent = `${size.toLocaleString('en')} guards`),
    ),
  );
}

/** Shows the measured times as figures and bars. */
export function showTimes(comparison: Comparison): void {
  const longest = Math.max(1, ...MODES.map((mode) => comparison.mean(mode) ?? 0));
  for (const mode of MODES) {
    const ms = comparison.mean(mode);
    byId(`${mode}-time`).textContent = ms === undefined ? '–' : `${ms.toFixed(2)} ms`;
    byId(`${mode}-worst`).textContent =
      ms === undefined ? '' : `worst ${comparison.worst(mode).toFixed(1)} ms`;
    byId(`${mode}-bar`).style.width = `${(100 * (ms ?? 0)) / longest}%`;
  }
}
