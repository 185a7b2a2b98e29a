// The second half of a double tap would land on whatever the first put under the finger.

const DOUBLE_TAP_MS = 500;
const SAME_SPOT_PX = 30;
const MAY_REPEAT = "[data-repeats], input, select, textarea, label, summary";

export function guardTaps() {
  let last = null;
  addEventListener("click", (event) => {
    if (!event.detail) return; // It came from the keyboard, or from a script.
    const { timeStamp, clientX, clientY, target } = event;
    const doubled = last && timeStamp - last.timeStamp < DOUBLE_TAP_MS
      && Math.hypot(clientX - last.clientX, clientY - last.clientY) < SAME_SPOT_PX;
    last = doubled || !target.closest(MAY_REPEAT) ? { timeStamp, clientX, clientY } : null;
    if (doubled) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  }, { capture: true });
}
