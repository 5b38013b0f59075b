/** Returns how many different words a text has. */
export function countWords(text: string): number {
  // Put .sort() after the split, and run tare ab HEAD in this folder.
  return new Set(text.split(" ")).size;
}
