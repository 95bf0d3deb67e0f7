const byId = (id) => document.getElementById(id);
const slides = JSON.parse(byId("slides").textContent);
const films = document.querySelectorAll('script[type="text/plain"]');
const lessonButtons = [...document.querySelectorAll("#lessons li button")];
const tables = [...document.querySelectorAll("#table section")];
const passages = [...document.querySelectorAll("#passages button")];
const stage = byId("stage");
let current = -1;
let playing = null; // The current video, unless it was opened at its end.
let muted = false;

function film(index) {
  const text = atob(films[index].textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
}

function discard(video) {
  video.onloadedmetadata = video.onloadeddata = video.onseeked = video.onerror = null;
  URL.revokeObjectURL(video.src);
  video.removeAttribute("src");
  video.load();
  video.remove();
}

// A browser may refuse sound until a key or a tap. The beat then waits for one, rather than play unheard.
function start() {
  const video = playing;
  byId("start").hidden = true;
  if (!video || video.ended) return;
  video.play().catch((error) => {
    if (error.name === "NotAllowedError" && video === playing) byId("start").hidden = false;
  });
}

// The new video waits behind the old one until it has a picture, so nothing flashes.
function play(index, atRest) {
  const video = document.createElement("video");
  const reveal = () => [...stage.children].filter((other) => other !== video).forEach(discard);
  [...stage.children].slice(0, -1).forEach(discard);
  stage.lastChild?.pause();
  if (stage.lastChild) stage.lastChild.onloadeddata = stage.lastChild.onseeked = null;
  video.playsInline = true;
  video.preload = "auto";
  video.muted = muted || !slides[index].hasSound;
  video.setAttribute("aria-label", slides[index].description);
  video.onerror = () => (byId("unplayable").hidden = false);
  if (atRest) {
    video.onloadedmetadata = () => (video.currentTime = video.duration);
    video.onseeked = reveal;
  } else {
    video.onloadeddata = reveal;
  }
  video.src = film(index);
  stage.prepend(video);
  playing = atRest ? null : video;
  start();
}

function show(index, atRest = false) {
  if (!(index in slides)) return;
  current = index;
  document.body.classList.remove("blank");
  play(index, atRest);
  const { lesson, title, caption } = slides[index];
  byId("place").textContent = title;
  byId("caption").textContent = caption;
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === slides.length - 1;
  byId("open-table").disabled = !tables[lesson].firstChild;
  tables.forEach((section, number) => (section.hidden = number !== lesson));
  lessonButtons.forEach((button, number) => button.setAttribute("aria-current", number === lesson));
  passages.forEach((button, number) => button.setAttribute("aria-current", number === index));
  follow();
  location.replace(`#${index + 1}`);
}

function follow() {
  const passage = passages[current];
  const top = passage.previousSibling.matches("h2") ? passage.parentNode : passage;
  if (!passage.hidden) byId("passages").scrollTop = top.offsetTop;
}

function showAddress() {
  const asked = location.hash.slice(1) - 1;
  const index = asked in slides ? asked : 0;
  if (index !== current) show(index);
}

const openDialog = () => document.querySelector("dialog[open]");

function toggle(id) {
  const open = openDialog();
  open?.close();
  if (open === byId(id) || byId(`open-${id}`).disabled) return;
  byId(id).showModal();
  byId(id).querySelector('[aria-current="true"]')?.focus();
}

const actions = {
  start,
  next: () => (byId("start").hidden ? show(current + 1) : start()),
  previous: () => show(current - 1, true),
  replay: () => show(current),
  mute: () => {
    byId("mute").setAttribute("aria-pressed", (muted = !muted));
    if (playing) playing.muted = muted;
  },
  "open-transcript": () => {
    const reading = document.body.classList.toggle("reading");
    byId("open-transcript").setAttribute("aria-pressed", reading);
    byId("transcript").hidden = !reading;
    follow();
  },
  "open-lessons": () => toggle("lessons"),
  "open-table": () => toggle("table"),
  "full-screen": () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
};
const blank = () => (document.body.classList.toggle("blank") ? playing?.pause() : start());

// A presenter's clicker sends Page Down and Page Up, F5 to start, and a full stop or B to blank the screen.
const keys = new Map([
  ...["arrowright", "arrowdown", "pagedown", " ", "enter"].map((key) => [key, actions.next]),
  ...["arrowleft", "arrowup", "pageup", "backspace"].map((key) => [key, actions.previous]),
  ["home", () => show(0)],
  ["end", () => show(slides.length - 1)],
  ["r", actions.replay],
  ["m", actions.mute],
  ["s", actions["open-transcript"]],
  ["l", actions["open-lessons"]],
  ["t", actions["open-table"]],
  ["f", actions["full-screen"]],
  ["f5", actions["full-screen"]],
  ["b", blank],
  [".", blank],
]);

addEventListener("keydown", (event) => {
  // An input method for Chinese hides which letter was pressed.
  const key = (event.key === "Process" ? event.code.replace("Key", "") : event.key).toLowerCase();
  const forButton = event.target.matches("button") && [" ", "enter"].includes(key);
  const forDialog = openDialog() && !["l", "t"].includes(key);
  const forSearch = event.target === byId("search") && !key.startsWith("page");
  const forBrowser = event.ctrlKey || event.metaKey || event.altKey || !keys.has(key);
  if (forBrowser || forButton || forDialog || forSearch) return;
  event.preventDefault();
  if (document.body.classList.contains("blank")) blank();
  else keys.get(key === " " && event.shiftKey ? "pageup" : key)();
});

for (const [id, action] of Object.entries(actions)) {
  byId(id).onclick = action;
  // A click must not take the focus, or space would press that button again.
  byId(id).onmousedown = (event) => event.preventDefault();
}
byId("full-screen").hidden = !document.fullscreenEnabled;
byId("mute").hidden = !slides.some((slide) => slide.hasSound);
passages.forEach((button, index) => {
  button.onclick = (event) => {
    if (event.detail) document.activeElement.blur();
    show(index);
  };
});
byId("search").oninput = (event) => {
  const plain = (text) => text.normalize("NFKC").toLowerCase().replaceAll("−", "-");
  const sought = plain(event.target.value).trim();
  passages.forEach((button) => (button.hidden = !plain(button.textContent).includes(sought)));
  byId("not-found").hidden = passages.some((button) => !button.hidden);
  if (sought) byId("passages").scrollTop = 0;
  else follow();
};
lessonButtons.forEach((button, number) => {
  button.onclick = () => {
    byId("lessons").close();
    show(slides.findIndex((slide) => slide.lesson === number));
  };
});
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.onclose = () => dialog.contains(document.activeElement) && document.activeElement.blur();
}

let pressedAt = 0;
stage.onpointerdown = (event) => (pressedAt = event.clientX);
stage.onpointerup = (event) => {
  if (event.button === 0) (event.clientX - pressedAt > 40 ? actions.previous : actions.next)();
};

let stillness;
addEventListener("pointermove", () => {
  document.body.classList.add("pointing");
  clearTimeout(stillness);
  stillness = setTimeout(() => document.body.classList.remove("pointing"), 2000);
});

addEventListener("hashchange", showAddress);
showAddress();
