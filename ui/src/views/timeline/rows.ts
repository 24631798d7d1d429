import type { TimelineEvent } from "$lib/backend";
import { day } from "$lib/format";

export type Row = { key: string } & (
  | { kind: "day"; title: string }
  | { kind: "packet"; id: string; title: string }
  | { kind: "event"; event: TimelineEvent }
);

export const keyOf = ({ entry, position }: TimelineEvent) => `${entry}:${position}`;

/** The events under a heading for each day, and for each stretch of one packet. */
export function rowsOf(events: TimelineEvent[], now: number): Row[] {
  const rows: Row[] = [];
  let [lastDay, lastPacket]: (string | null)[] = [null, null];
  for (const event of events) {
    const [key, title] = [keyOf(event), day(event.time, now)];
    if (title !== lastDay) rows.push({ key: `day:${key}`, kind: "day", title });
    if (event.packet && (title !== lastDay || event.packet !== lastPacket)) {
      rows.push({
        key: `packet:${key}`,
        kind: "packet",
        id: event.packet,
        title: event.packetTitle ?? event.packet,
      });
    }
    rows.push({ key, kind: "event", event });
    [lastDay, lastPacket] = [title, event.packet];
  }
  return rows;
}
