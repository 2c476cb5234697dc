/** Makes a change. If that removes, hides or disables what has the focus, the nearest part around it gets the focus. */
export function keepingFocus(root: ShadowRoot, change: () => void): void {
  const around: HTMLElement[] = [];
  for (let at = root.activeElement as HTMLElement | null; at; at = at.parentElement)
    if (around.length === 0 || at.hasAttribute('tabindex')) around.push(at);
  change();
  const heir = around.find((each) => each.checkVisibility() && !each.matches(':disabled'));
  if (heir !== around[0] && (root.activeElement ?? around[0]) === around[0])
    heir?.focus({ preventScroll: true });
}
