// Waits that end when the page is left.

// Resolves after `seconds`, or sooner when the page is left or its tab is shown or hidden.
export function pause(seconds, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(end, seconds * 1000);
    function end() {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      document.removeEventListener("visibilitychange", end);
      resolve();
    }
    signal.addEventListener("abort", end);
    document.addEventListener("visibilitychange", end);
  });
}

// Returns a function that calls `work` once the typing has stopped.
export function afterTyping(work, signal) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || work(), 250);
  };
}
