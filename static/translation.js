// Keeps the page live under a browser's translator.
//
// A translator replaces text nodes with <font> elements, while Yew keeps the original nodes to
// update, remove or insert before. So each original goes back into its parent, empty. When the page
// next changes that parent, its translation is discarded, and the translator sees the new text.
"use strict";

/**
 * For each translated parent, its emptied text nodes and the text that each one had.
 * @type {WeakMap<Node, Map<Text, string>>}
 */
const originalsByParent = new WeakMap();

/**
 * Elements that have translate="no" for as long as they hold only a number.
 * @type {WeakSet<Node>}
 */
const numericElements = new WeakSet();

/**
 * Whether `text` has a digit and no word, as a table's cell does.
 * @param {string} text
 */
function isNumeric(text) {
  return /\d/.test(text) && !/\p{L}{3}/u.test(text);
}

/** @param {Node} node */
function isTranslation(node) {
  return node.nodeName === "FONT";
}

/**
 * Reinserts the text nodes that a translator removed from `parent`, and empties them.
 * @param {Node} parent
 * @param {MutationRecord[]} records
 */
function retainOriginals(parent, records) {
  const originals = originalsByParent.get(parent) ?? new Map();
  originalsByParent.set(parent, originals);
  // In reverse order, each record's next sibling is already in place.
  for (const { removedNodes, nextSibling } of [...records].reverse()) {
    for (const node of removedNodes) {
      if (!(node instanceof Text) || node.parentNode) continue;
      parent.insertBefore(node, nextSibling?.parentNode === parent ? nextSibling : null);
      if (node.data) originals.set(node, node.data);
      node.data = "";
    }
  }
}

/**
 * Removes the translations in `parent`, and refills the originals that `records` did not change.
 * @param {Node} parent
 * @param {MutationRecord[]} records
 */
function restoreOriginals(parent, records) {
  const originals = originalsByParent.get(parent);
  if (!originals) return;
  originalsByParent.delete(parent);
  for (const child of [...parent.childNodes].filter(isTranslation)) child.remove();
  for (const [node, text] of originals) {
    if (!records.some((record) => record.target === node)) node.data = text;
  }
  // "Show original" removes the translations itself, and may insert copies of the originals.
  const isReverted = records.some((record) => [...record.removedNodes].some(isTranslation));
  if (!isReverted || ![...originals.keys()].some((node) => node.parentNode === parent)) return;
  for (const node of records.flatMap((record) => [...record.addedNodes])) {
    if (node instanceof Text && !originals.has(node)) node.remove();
  }
}

/**
 * Undoes the translation of `parent` if it holds only a number, whose separators must not change.
 * @param {Node} parent
 */
function excludeNumber(parent) {
  const text = [...(originalsByParent.get(parent)?.values() ?? [])].join(" ");
  if (!(parent instanceof HTMLElement) || !isNumeric(text) || ![...parent.children].every(isTranslation)) return;
  restoreOriginals(parent, []);
  parent.translate = false;
  numericElements.add(parent);
}

const translationObserver = new MutationObserver((allRecords) => {
  /** @type {Map<Node, MutationRecord[]>} */
  const recordsByParent = new Map();
  for (const record of allRecords) {
    const parent = record.type === "childList" ? record.target : record.target.parentNode;
    if (!parent) continue;
    if (!recordsByParent.has(parent)) recordsByParent.set(parent, []);
    recordsByParent.get(parent)?.push(record);
  }
  for (const [parent, records] of recordsByParent) {
    if (isTranslation(parent)) continue;
    if (records.some((record) => [...record.addedNodes].some(isTranslation))) {
      retainOriginals(parent, records);
      excludeNumber(parent);
      // Text changes are observed only from the first translation, so other visits' drags pay nothing.
      translationObserver.observe(document.body, { subtree: true, childList: true, characterData: true });
    } else {
      restoreOriginals(parent, records);
      if (numericElements.has(parent) && parent instanceof HTMLElement) parent.translate = !isNumeric(parent.textContent);
    }
  }
  // Discards the records of the changes made above.
  translationObserver.takeRecords();
});

translationObserver.observe(document.body, { subtree: true, childList: true });
