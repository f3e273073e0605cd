// The address is the page's whole state: the place that is shown, and after a question mark the reader's choices. So
// Back, a reload and a link that is sent on all give the same page.
const lastingOptions = new Set(); // those that hold for the whole page, and so go along with every link

function currentAddress() {
  const [place, query] = location.hash.slice(1).split("?");
  return { place, options: Object.fromEntries(new URLSearchParams(query)) };
}

function addressOf(place, options) {
  const lasting = Object.entries(currentAddress().options).filter(([name]) => lastingOptions.has(name));
  const query = new URLSearchParams({ ...Object.fromEntries(lasting), ...options }).toString();
  return `#${place}${query && "?"}${query}`;
}

// Unlike a link, this adds no step to the browser's history.
function amendAddress(changes) {
  const { place, options } = currentAddress();
  history.replaceState(null, "", addressOf(place, { ...options, ...changes }));
}

// With options in the address, the browser cannot find the place by itself.
function showPlace() {
  const { place } = currentAddress();
  const target = document.getElementById(place) ?? document.getElementById(decodeURIComponent(place));
  for (let part = target; part; part = part.parentElement) if (part.matches("details")) part.open = true;
  if (target?.matches("[tabindex]")) target.focus({ preventScroll: true });
  (target?.closest("[data-shown-whole]") ?? target)?.scrollIntoView();
}

function followAddress(event) {
  dispatchEvent(new Event("addresschanged"));
  const earlier = event.oldURL && new URL(event.oldURL).hash.slice(1).split("?")[0];
  if (earlier !== currentAddress().place) showPlace();
}

addEventListener("hashchange", followAddress);
addEventListener("pageshow", followAddress);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const address = addressOf(link.getAttribute("href").slice(1), {});
  if (address === location.hash) showPlace();
  else location.hash = address;
});

// A closed section would be missing from the printed page.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not(.reference):not([open])")];
  for (const each of closed) each.open = true;
  addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)), { once: true });
});
