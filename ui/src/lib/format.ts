const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const units = [
  ["year", 365 * DAY],
  ["month", 30 * DAY],
  ["day", DAY],
  ["hour", 60 * MINUTE],
  ["minute", MINUTE],
] as const;

const relatively = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const fully = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const byClock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const byDay = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

export function relative(time: string, now: number): string {
  const distance = Date.parse(time) - now;
  const unit = units.find(([, size]) => Math.abs(distance) >= size);
  return unit ? relatively.format(Math.round(distance / unit[1]), unit[0]) : "just now";
}

export const dateAndTime = (time: string) => fully.format(new Date(time));
export const timeOfDay = (time: string) => byClock.format(new Date(time));

export function day(time: string, now: number): string {
  const name = byDay.format(new Date(time));
  if (name === byDay.format(now)) return "Today";
  return name === byDay.format(now - DAY) ? "Yesterday" : name;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export const plural = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString()} ${count === 1 ? one : many}`;

/** Starts a message with a capital, unless it starts with a file's name or a path. */
export const sentence = (text: string) =>
  text.replace(/^[a-z](?=[a-z']*[ ,])/, (first) => first.toUpperCase());

/** `test-removed` as `Test removed`. */
export const words = (code: string) => code.charAt(0).toUpperCase() + code.slice(1).replace(/[-_]/g, " ");

export const place = (file?: string | null, line?: number | null) =>
  file && line ? `${file}:${line}` : file;
