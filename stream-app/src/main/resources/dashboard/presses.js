// One press, one action. A button's action moves rows and opens or closes dialogs, so the second
// half of a double click, or a key that repeats, would hit something that the user never saw.

/** Not every browser counts taps. */
const DOUBLE_TAP_MS = 400;

export function ignoreRepeatedPresses() {
  let last = {onButton: false, at: 0};
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', (event) => {
    const repeats = event.detail > 1 || (event.pointerType === 'touch' && event.timeStamp - last.at < DOUBLE_TAP_MS);
    const onButton = event.target.closest('button') !== null;
    if (repeats && (onButton || last.onButton)) swallow(event);
    else last = {onButton, at: event.timeStamp};
  }, {capture: true});
  addEventListener('keydown', (event) => {
    if (event.repeat && event.key === 'Enter' && event.target.matches('button, input')) swallow(event);
  }, {capture: true});
}
