/** Refuses anything but a whole number of frames. */
export function checkFrames(caller: string, count: number): void {
  if (!(Number.isInteger(count) && count >= 0))
    throw new TypeError(`${caller}: count must be a whole number, 0 or more, not ${String(count)}.`);
}
