/** The time, fresh enough for "3 minutes ago". */
export const clock = $state({ now: Date.now() });

setInterval(() => {
  clock.now = Date.now();
}, 20_000);
