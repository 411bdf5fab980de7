/** A frame in a library, with the source line and the marks that Python prints below it. */
const LIBRARY_FRAME =
  /^ {2}File ".*(?:(?:site|dist)-packages|\/lib\/python|<frozen).*\n(?: {4}.*\n)*|^\s+at .*(?:node_modules|node:).*\n/gm;

export function withoutLibraryFrames(text: string): string {
  return `${text}\n`.replace(LIBRARY_FRAME, '').trimEnd();
}
