// All that comes from the user or the server is put on the page as text nodes, never as markup.
const [form, text, model, status, tagged, panel, entry, remark, ranking, close, row] =
  "form text model status tagged senses entry remark ranking close sense".split(" ").map((id) => document.getElementById(id));
const SENSES_SHOWN = 10;
let latestRequest = 0;
let chosen = null;

async function ask(path, body) {
  const sending = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, sending).catch(() => {
    throw new Error("the server cannot be reached");
  });
  const answer = await response.json().catch(() => ({ detail: `the server answered with status ${response.status}` }));
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

function report(message, isFault = false) {
  status.textContent = message;
  status.classList.toggle("fault", isFault);
}

async function tag() {
  const request = ++latestRequest;
  const given = text.value;
  hideSenses();
  tagged.replaceChildren();
  report("Tagging…");
  try {
    const answer = await ask("tag", { text: given, model: model.value || null, top: SENSES_SHOWN });
    if (request !== latestRequest) return;
    showText(given, answer);
    const count = answer.verbs.length;
    report(count ? `${count} ${count === 1 ? "verb" : "verbs"}. Choose one to see its senses.` : "No verbs found.");
  } catch (error) {
    if (request === latestRequest) report(`Not tagged: ${error.message}`, true);
  }
}

function showText(given, answer) {
  const characters = Array.from(given); // Offsets count code points, and JavaScript's strings do not.
  const marks = answer.verbs.flatMap((verb) => {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "verb" });
    const parts = verb.parts.map(() => Object.assign(document.createElement("span"), { className: "part" }));
    button.setAttribute("aria-expanded", "false");
    button.setAttribute("aria-controls", panel.id);
    button.addEventListener("click", () => showSenses(answer.model, verb, button, parts));
    return [[verb.start, verb.end, button], ...verb.parts.map(([start, end], at) => [start, end, parts[at]])];
  });
  // A word may be both a verb and part of another's phrase, as in "let go"; it must stay a button.
  marks.sort((one, other) => one[0] - other[0] || other[2].matches(".verb") - one[2].matches(".verb"));
  let done = 0;
  for (const [start, end, element] of marks) {
    if (start < done) continue;
    element.textContent = characters.slice(start, end).join("");
    tagged.append(characters.slice(done, start).join(""), element);
    done = end;
  }
  tagged.append(characters.slice(done).join(""));
}

async function showSenses(name, verb, button, parts) {
  hideSenses();
  const mine = (chosen = { button, parts });
  markChosen(true);
  const query = new URLSearchParams({ model: name, entry: verb.lemma, related: true });
  const chances = [...(verb.sense === null ? [] : [[verb.sense, verb.probability]]), ...verb.runners_up];
  // Without the definitions, the senses and their probabilities are still worth showing.
  const { senses } = chances.length ? await ask(`senses?${query}`).catch(() => ({ senses: [] })) : { senses: [] };
  if (chosen !== mine) return;
  entry.textContent = spaced(verb.lemma);
  remark.textContent = chances.length ? "" : "This inventory has no sense for the verb.";
  // A label names its entry too where the id alone would be ambiguous.
  const described = (label) => senses.find(({ entry, sense }) => [sense, `${entry}.${sense}`].includes(label));
  ranking.append(...chances.map(([label, chance]) => senseRow(verb, label, chance, described(label))));
  panel.hidden = false;
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
  button.scrollIntoView({ block: "nearest" });
}

function senseRow(verb, id, chance, described) {
  const item = row.content.cloneNode(true);
  const otherEntry = described && described.entry !== verb.lemma ? `(${spaced(described.entry)}) ` : "";
  item.querySelector(".chance").textContent = `${(100 * chance).toFixed(1)}%`;
  item.querySelector("meter").value = chance;
  item.querySelector(".gloss").textContent = otherEntry + (described?.gloss ?? "");
  item.querySelector("code").textContent = [...new Set([id, described?.name])].filter(Boolean).join(" · ");
  return item;
}

function spaced(lemma) {
  return lemma.replaceAll("_", " ");
}

function markChosen(isChosen) {
  chosen?.button.setAttribute("aria-expanded", isChosen);
  chosen?.parts.forEach((part) => part.classList.toggle("chosen", isChosen));
}

function hideSenses() {
  if (panel.contains(document.activeElement)) chosen?.button.focus();
  markChosen(false);
  chosen = null;
  panel.hidden = true;
  ranking.replaceChildren();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  tag();
});
text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
model.addEventListener("change", () => text.value && tag());
close.addEventListener("click", hideSenses);
document.addEventListener("keydown", (event) => event.key === "Escape" && hideSenses());

ask("models").then(
  ({ models }) => model.append(...models.map((name) => new Option(name, name))),
  (error) => report(`No inventories: ${error.message}`, true),
);
