// Sphinx lists only the pages that hold every word, in no useful order. Readers ask questions, so
// this ranks the pages with BM25, in which a rare word counts for more than a common one.
const WEIGHTS = { title: 8, terms: 8, headings: 3, text: 1 };
const SATURATION = 3;
const LESSON_BONUS = 1.2; // a lesson teaches what the other pages only mention
const FILLER = new Set([...stopwords, ..."i my me do does can should what which why when".split(" ")]);
const stemmer = new Stemmer();

function stems(text) {
  const british = text.toLowerCase().replace(/([iy])z(e|ing|ation)/g, "$1s$2");
  const words = british.replace(/\b([a-z])-(?=[a-z])/g, "$1").match(/[\p{L}\d_]+/gu) ?? [];
  return words.filter((word) => !FILLER.has(word)).map((word) => stemmer.stemWord(word));
}

function countWords(page) {
  const fields = {
    title: page.sections[0].heading,
    terms: page.terms.join(" "),
    headings: page.sections.map((section) => section.heading).join(" "),
    text: page.sections.map((section) => section.text).join(" "),
  };
  const counts = new Map();
  const length = 0.5 + fields.text.length / 20000; // about 1 for a lesson
  for (const [field, text] of Object.entries(fields)) {
    const weight = field === "text" ? WEIGHTS.text / length : WEIGHTS[field];
    for (const word of stems(text)) counts.set(word, (counts.get(word) ?? 0) + weight);
  }
  return counts;
}

function rank(query) {
  const counts = PAGES.map(countWords);
  const rarity = new Map();
  for (const word of stems(query)) {
    const holders = counts.filter((each) => each.has(word)).length;
    rarity.set(word, Math.log(1 + PAGES.length / (holders + 0.5)));
  }
  const results = PAGES.map((page, k) => {
    let score = 0;
    for (const [word, weight] of rarity) {
      const count = counts[k].get(word) ?? 0;
      score += (weight * count) / (count + SATURATION);
    }
    return { page, score: page.terms.length ? score * LESSON_BONUS : score };
  });
  const found = results.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return found.slice(0, 15).map(({ page }) => ({ page, ...bestPassage(page, rarity) }));
}

function bestPassage(page, rarity) {
  const worth = (text) => [...new Set(stems(text))].reduce((sum, w) => sum + (rarity.get(w) ?? 0), 0);
  let best = { score: -1 };
  for (const section of page.sections) {
    const sentences = section.text.split(/(?<=[.?!]) (?=[A-Z])/);
    const headingWorth = worth(section.heading);
    sentences.forEach((sentence, k) => {
      const score = headingWorth + worth(sentence);
      if (sentence && score > best.score) {
        best = { score, section, snippet: sentences.slice(k, k + 2).join(" ") };
      }
    });
  }
  return best;
}

Search.performSearch = (query) => {
  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const results = rank(query);
  const output = document.getElementById("search-results");
  add(output, "h2", { textContent: results.length ? "Results" : "No page has any of those words" });
  const list = add(output, "ul", { className: "search" });
  for (const { page, section, snippet } of results) {
    const item = add(list, "li");
    const [top] = page.sections;
    add(item, "a", {
      href: section === top ? page.url : `${page.url}#${section.anchor}`,
      textContent: section === top ? top.heading : `${top.heading} › ${section.heading}`,
    });
    add(item, "p", { className: "context", textContent: snippet });
  }
};
