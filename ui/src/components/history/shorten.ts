/** Cuts each hash in a sentence down to what is enough to find its file. */
export const shorten = (text: string) => text.replace(/\b([0-9a-f]{12})[0-9a-f]{52}(\.\w+)?/g, "$1…");
