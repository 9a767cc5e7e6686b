// Safari has this from 17 on, and some phones stay at 16.
URL.canParse ??= (url, base) => {
  try {
    return Boolean(new URL(url, base));
  } catch {
    return false;
  }
};

/** Whether the browser has the newest features that the app cannot do without. */
export const isBrowserRecent = typeof DecompressionStream === 'function' && 'toSorted' in Array.prototype;
