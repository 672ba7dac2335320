// Places a tree's nodes across the page: parents above their children, and subtrees as close as they can stand.

/**
 * @param {number[]} entries Parents come before their children.
 * @param {number[]} parents By entry.
 * @returns {Map<number, number>} Each entry's place, in node widths.
 */
export function placesAcross(entries, parents) {
  /** The starts hang from one more node, under their own parent's number. */
  const above = parents[entries[0]];
  const children = new Map([above, ...entries].map((entry) => [entry, /** @type {number[]} */ ([])]));
  for (const entry of entries) children.get(parents[entry])?.push(entry);
  /** The leftmost and the rightmost place on each level of a subtree. @type {Map<number, number[][]>} */
  const silhouettes = new Map();
  const places = new Map([[above, 0]]);
  for (const node of [above, ...entries].reverse()) {
    const [own, joined] = [children.get(node) ?? [], /** @type {number[][]} */ ([])];
    let shift = 0;
    for (const child of own) {
      const silhouette = silhouettes.get(child) ?? [];
      shift = silhouette.slice(0, joined.length).reduce((most, [left], level) => Math.max(most, joined[level][1] - left + 1), 0);
      silhouette.forEach(([left, right], level) => (joined[level] = [joined[level]?.[0] ?? left + shift, right + shift]));
      places.set(child, shift);
    }
    for (const child of own) places.set(child, (places.get(child) ?? 0) - shift / 2);
    silhouettes.set(node, [[0, 0], ...joined.map((ends) => ends.map((place) => place - shift / 2))]);
  }
  for (const entry of entries) places.set(entry, (places.get(entry) ?? 0) + (places.get(parents[entry]) ?? 0));
  return places;
}
