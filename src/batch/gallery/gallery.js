// Search and sort for the gallery. Without this script the page is whole, sorted by name.
{
  const search = /** @type {HTMLInputElement} */ (document.getElementById('search'));
  const sort = /** @type {HTMLSelectElement} */ (document.getElementById('sort'));
  const shown = /** @type {HTMLElement} */ (document.getElementById('shown'));
  const cards = [...document.querySelectorAll('article')];
  const profiles = cards.filter((card) => card.parentElement?.id === 'drawn');

  const showMatches = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const card of cards) {
      const text = (card.textContent ?? '').toLowerCase();
      card.hidden = !words.every((word) => text.includes(word));
    }
    const count = profiles.filter((card) => !card.hidden).length;
    shown.textContent = words.length ? `${count} of ${profiles.length}` : '';
  };

  /**
   * Totals compare only within a unit.
   * @param {HTMLElement} a
   * @param {HTMLElement} b
   */
  const heaviestFirst = (a, b) =>
    (a.dataset.unit ?? '').localeCompare(b.dataset.unit ?? '') ||
    Number(b.dataset.total) - Number(a.dataset.total);

  const putInOrder = () => {
    const ordered = sort.value === 'total' ? [...profiles].sort(heaviestFirst) : profiles;
    for (const card of ordered) card.parentElement?.append(card);
  };

  search.addEventListener('input', showMatches);
  sort.addEventListener('change', putInOrder);
  // After Back, the browser fills the controls in again, and sends no event for that.
  addEventListener('pageshow', () =>
    setTimeout(() => {
      showMatches();
      if (sort.selectedIndex) putInOrder();
    }),
  );
}
