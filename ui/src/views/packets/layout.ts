import type { PacketCard } from "$lib/backend";

export const WIDTH = 196;
export const HEIGHT = 46;
const ROW = HEIGHT + 30;
const GAP = 16;
export const MARGIN = 20;
/** An edge that skips more rows than this gets no lane of its own, so the work stays in step with the edges. */
const MAX_ROUTED_ROWS = 12;

/** A packet, or with no card, the place where a long edge passes through a row. `x` is its middle. */
export interface Spot {
  card?: PacketCard;
  x: number;
  y: number;
  above: Spot[];
}

export interface Edge {
  from: PacketCard;
  to: PacketCard;
  spots: Spot[];
}

const widthOf = (spot: Spot) => (spot.card ? WIDTH : 0);
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** Each packet's row: one below the lowest that it comes after. A circle left by a merge stays on top. */
function rowsOf(cards: PacketCard[], known: Map<string, PacketCard>): Map<string, number> {
  const followers = new Map(cards.map(({ id }) => [id, [] as string[]]));
  const waits = new Map(cards.map(({ id, after }) => [id, after.filter((other) => known.has(other)).length]));
  for (const { id, after } of cards) for (const other of after) followers.get(other)?.push(id);
  const rows = new Map(cards.map(({ id }) => [id, 0]));
  const placed = cards.map(({ id }) => id).filter((id) => waits.get(id) === 0);
  for (const id of placed) {
    for (const follower of followers.get(id) ?? []) {
      rows.set(follower, Math.max(rows.get(follower) ?? 0, (rows.get(id) ?? 0) + 1));
      waits.set(follower, (waits.get(follower) ?? 0) - 1);
      if (waits.get(follower) === 0) placed.push(follower);
    }
  }
  return rows;
}

/** Puts each spot under those above it, as far as its neighbours let it. */
function spread(row: Spot[]) {
  for (const spot of row) spot.x = mean(spot.above.map(({ x }) => x));
  row.sort((one, other) => one.x - other.x);
  const wanted = mean(row.map(({ x }) => x));
  let edge = Number.NEGATIVE_INFINITY;
  for (const spot of row) {
    spot.x = Math.max(spot.x, edge + widthOf(spot) / 2);
    edge = spot.x + widthOf(spot) / 2 + GAP;
  }
  const drift = mean(row.map(({ x }) => x)) - wanted;
  for (const spot of row) spot.x -= drift;
}

/** Lays out, from the top down, the packets that come before or after another. */
export function layOut(all: PacketCard[]) {
  const known = new Map(all.map((card) => [card.id, card]));
  const awaited = new Set(all.flatMap(({ after }) => after));
  const cards = all.filter(({ id, after }) => awaited.has(id) || after.some((other) => known.has(other)));
  // By id, so that a packet does not change places when its state does.
  cards.sort((one, other) => one.id.localeCompare(other.id));
  const depths = rowsOf(cards, known);
  const rows: Spot[][] = [];
  function place(row: number, above: Spot[], card?: PacketCard) {
    const spot = { card, x: 0, y: MARGIN + row * ROW, above };
    rows[row] ??= [];
    rows[row].push(spot);
    return spot;
  }

  const nodes = new Map(cards.map((card) => [card.id, place(depths.get(card.id) ?? 0, [], card)]));
  const edges: Edge[] = [];
  for (const [id, end] of nodes) {
    for (const other of end.card?.after ?? []) {
      let last = nodes.get(other);
      if (!last?.card || !end.card) continue;
      const edge = { from: last.card, to: end.card, spots: [last] };
      const [top, bottom] = [depths.get(other) ?? 0, depths.get(id) ?? 0];
      for (let row = top + 1; row < bottom && bottom - top <= MAX_ROUTED_ROWS; row++) {
        last = place(row, [last]);
        edge.spots.push(last);
      }
      end.above.push(last);
      edge.spots.push(end);
      edges.push(edge);
    }
  }

  rows.forEach(spread);
  const spots = rows.flat();
  const left = spots.reduce((least, spot) => Math.min(least, spot.x - widthOf(spot) / 2), 0);
  for (const spot of spots) spot.x += MARGIN - left;
  const width = spots.reduce((most, spot) => Math.max(most, spot.x + widthOf(spot) / 2), 0) + MARGIN;
  const height = rows.length * ROW - (ROW - HEIGHT) + 2 * MARGIN;
  return { nodes: spots.filter(({ card }) => card), edges, width, height, loose: all.length - cards.length };
}

/** An edge as an SVG path, from the foot of one packet to the head of the next. */
export function pathOf({ spots }: Edge): string {
  const steps = spots.map(({ x, y, card }, index) => {
    const previous = spots[index - 1];
    if (!previous) return `M${x} ${y + HEIGHT}`;
    const middle = (previous.y + HEIGHT + y) / 2;
    return `C${previous.x} ${middle} ${x} ${middle} ${x} ${y}${card ? "" : `v${HEIGHT}`}`;
  });
  return steps.join("");
}
