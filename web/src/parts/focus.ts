/**
 * When the focused element is removed, as an answered question is, the browser starts again at the top of the page.
 * This hands the focus to the nearest ancestor that is left.
 */
export function keepFocusNearby(): void {
  let path: HTMLElement[] = [];
  document.addEventListener('focusin', (event) => {
    path = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (path[0]?.isConnected !== false || document.activeElement !== document.body) return;
    const heir = path.find(({ isConnected }) => isConnected);
    if (heir && heir.tabIndex < 0) heir.tabIndex = -1;
    heir?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

/** A ref for the element that the user was sent to. */
export function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' });
  element?.focus({ preventScroll: true });
}
