// Sets window.redrawn to the milliseconds from the next key press to the last painted change.
// It is null for a slider that starts no rerun, such as one in a form.
() => {
  const [QUIET_MS, NO_RERUN_MS] = [350, 3000];
  const app = document.querySelector('[data-testid="stApp"]');
  const frames = [...document.querySelectorAll("iframe")].map((frame) => frame.contentDocument);
  const shadows = [...document.querySelectorAll("*")].map((node) => node.shadowRoot);
  let pressed, changed, painted, hasRun, isAnswered;
  const ended = new AbortController();
  function note() {
    changed = performance.now();
    requestAnimationFrame(() => (painted = performance.now()));
  }
  function noteAnswer() {
    isAnswered = true;
    note();
  }
  document.addEventListener("keydown", () => (pressed = performance.now()), { once: true, capture: true });
  // A quick rerun can end before the page ever shows that it is running.
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    hasRun ||= pressed !== undefined;
    // An answer that changes nothing on screen has still been waited for.
    isAnswered = false;
    this.addEventListener("message", noteAnswer, { signal: ended.signal });
    send.call(this, message);
  };
  const observer = new MutationObserver((changes) => {
    // The running indicator fades out on a timer of its own.
    if (changes.every((change) => change.target.closest?.('[data-testid="stHeader"]'))) return;
    note();
  });
  for (const root of [document, ...frames, ...shadows].filter(Boolean)) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  window.redrawn = new Promise((resolve) => {
    const poll = setInterval(() => {
      const isIdle = isAnswered && app.dataset.testScriptState === "notRunning";
      const now = performance.now();
      if (hasRun ? isIdle && now - changed > QUIET_MS : now - pressed > NO_RERUN_MS) {
        clearInterval(poll);
        observer.disconnect();
        ended.abort();
        WebSocket.prototype.send = send;
        resolve(hasRun ? painted - pressed : null);
      }
    }, 25);
  });
}
