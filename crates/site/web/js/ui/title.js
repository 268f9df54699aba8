// The name of the browser's tab.

let [page, call] = ['', ''];

function show() {
  document.title = [call && `● ${call}`, page, 'Tiltyard'].filter(Boolean).join(' · ');
}

/** @param {string} title */
export function setTitle(title) {
  page = title;
  show();
}

/** @param {string} text Goes first, for someone who is in another tab. Empty takes it away. */
export function callFromTitle(text) {
  call = text;
  show();
}
