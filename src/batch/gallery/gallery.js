// Makes the gallery's cards from the data in the page. The search, the order and the page number
// live in the URL, and the cards are made before the page has loaded. So Back finds the page as it
// was, and the browser can return to the same card.
{
  /**
   * @typedef {Record<string, string>} Files Paths by format, and the thumbnail's.
   *
   * @typedef {object} Entry An entry of the manifest.
   * @property {string} name
   * @property {'drawn' | 'failed' | 'ignored'} status
   * @property {string} [cause]
   * @property {Files} [files]
   * @property {Files} [diff]
   * @property {{name: string, notes: string[]}} [baseline]
   * @property {{function: string, points: number}} [change]
   * @property {{name: string, share: number}[]} [hottest]
   * @property {string[]} [notes]
   *
   * @typedef {object} Card
   * @property {Entry} entry
   * @property {string} total In words.
   * @property {number} kind Weights compare only within one.
   * @property {number} weight
   * @property {string} series
   * @property {number} turn Its place by series and time.
   * @property {string} [text] What a search looks in, once one has.
   *
   * @typedef {[Entry, string, number, number, string, number]} StoredCard
   * @typedef {{label: string, compare: (a: Card, b: Card) => number, group: (card: Card) => string}} Order
   * @typedef {{id: string, heading: string, cards: Card[]}} Group
   * @typedef {{search: string, sort: string, page: number}} View
   */

  const PAGE_SIZE = 500;

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const search = /** @type {HTMLInputElement} */ (byId('search'));
  const sort = /** @type {HTMLSelectElement} */ (byId('sort'));

  /** @type {{kinds: string[], merged: StoredCard[], cards: StoredCard[]}} */
  const data = JSON.parse(byId('data').textContent ?? '');

  /** @type {(stored: StoredCard) => Card} */
  const toCard = ([entry, total, kind, weight, series, turn]) => ({
    entry,
    total,
    kind,
    weight,
    series,
    turn,
  });
  const merged = data.merged.map(toCard);
  const inputs = data.cards.map(toCard);
  /** @param {Entry['status']} status */
  const withStatus = (status) => inputs.filter((card) => card.entry.status === status);
  const profiles = withStatus('drawn');

  /** @param {Card} card */
  const folderOf = ({ entry }) => entry.name.slice(0, Math.max(entry.name.lastIndexOf('/'), 0));
  /** @param {Card} card */
  const changeOf = ({ entry }) => Math.abs(entry.change?.points ?? 0);
  /** @type {(a: string, b: string) => number} */
  const compareText = (a, b) => Number(a > b) - Number(a < b);

  /** The first is the default. Cards that tie stay in the order of their names. */
  const orders = /** @type {Record<string, Order>} */ ({});
  if (profiles.some(({ entry }) => entry.diff)) {
    orders.change = {
      label: 'Largest change first',
      compare: (a, b) => changeOf(b) - changeOf(a),
      group: () => '',
    };
  }
  if (profiles.some((card) => card.series)) {
    orders.series = {
      label: 'By series',
      compare: (a, b) => a.turn - b.turn,
      group: (card) => card.series || 'In no series',
    };
  }
  const folders = new Set(profiles.map(folderOf));
  // A heading above every single card would only make the page longer.
  const groupsByFolder = folders.size > 1 && folders.size < profiles.length;
  orders.name = {
    label: 'By name',
    compare: (a, b) => (groupsByFolder ? compareText(folderOf(a), folderOf(b)) : 0),
    group: (card) => (groupsByFolder ? folderOf(card) || '.' : ''),
  };
  orders.total = {
    label: 'Heaviest first',
    compare: (a, b) => a.kind - b.kind || b.weight - a.weight,
    group: (card) => (data.kinds.length > 1 ? `Profiles of ${data.kinds[card.kind]}` : ''),
  };
  const [defaultSort] = Object.keys(orders);

  /**
   * @param {string} tag
   * @param {Record<string, string>} attributes
   * @param {...(Node | string)} children
   */
  const element = (tag, attributes, ...children) => {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };

  /** @param {number} count */
  const grouped = (count) => count.toLocaleString('en-US');

  /** @param {Files} [files] */
  const picturesOf = (files) =>
    Object.entries(files ?? {}).filter(([format]) => format !== 'thumbnail');

  /** @param {Entry} entry */
  const thumbnailOf = (entry) => {
    const files = entry.diff ?? entry.files;
    if (!files?.thumbnail) return '';
    const alt = entry.diff ? 'Open the differential' : 'Open the picture';
    const image = element('img', { loading: 'lazy', src: files.thumbnail, alt });
    return element('a', { href: picturesOf(files)[0][1] }, image);
  };

  /** @param {Entry} entry */
  const changeLineOf = ({ change, baseline, diff }) => {
    const against = baseline ? ` against ${baseline.name}` : '';
    if (!change) {
      return baseline && diff
        ? element('p', { class: 'change' }, `No change beyond noise${against}`)
        : '';
    }
    const verb = change.points > 0 ? 'grew' : 'shrank';
    const words = `${change.function} ${verb} by ${Math.abs(change.points).toFixed(1)} points`;
    return element('p', { class: 'change' }, element('b', { class: verb }, words), against);
  };

  /** @param {Card} card */
  const articleOf = ({ entry, total }) => {
    const name = element('h3', { class: 'name' }, entry.name);
    if (entry.cause !== undefined) {
      const cause = element('p', { class: 'cause' }, entry.cause);
      return element('article', { class: entry.status }, name, cause);
    }
    const hottest = (entry.hottest ?? []).map(({ name: title, share }) => {
      const percent = element('span', { class: 'share' }, `${(100 * share).toFixed(1)}%`);
      return element('li', { title }, percent, title);
    });
    const links = [
      ...picturesOf(entry.files).map(([format, href]) => element('a', { href }, format)),
      ...picturesOf(entry.diff).map(([format, href]) => element('a', { href }, `diff ${format}`)),
    ];
    return element(
      'article',
      { class: entry.status },
      thumbnailOf(entry),
      name,
      element('p', { class: 'total' }, total),
      changeLineOf(entry),
      element('ol', { 'aria-label': 'Hottest functions' }, ...hottest),
      ...(entry.notes ?? []).map((note) => element('p', { class: 'note' }, note)),
      element('nav', {}, ...links),
    );
  };

  /** @param {Card} card */
  const textOf = (card) => {
    const { name, cause, change, hottest = [], notes = [] } = card.entry;
    card.text ??= [name, cause, change?.function, ...hottest.map((hot) => hot.name), ...notes]
      .join('\n')
      .toLowerCase();
    return card.text;
  };

  /**
   * @param {View} view
   * @returns {Group[]} Those that have a card that matches, in the order of the page.
   */
  const groupsOf = (view) => {
    const words = view.search.toLowerCase().split(/\s+/).filter(Boolean);
    /** @param {Card} card */
    const matches = (card) => words.every((word) => textOf(card).includes(word));
    const order = orders[view.sort];
    /** @type {Group[]} */
    const drawn = [];
    for (const card of profiles.filter(matches).sort(order.compare)) {
      const heading = order.group(card) || 'Profiles';
      if (drawn.at(-1)?.heading !== heading) drawn.push({ id: 'drawn', heading, cards: [] });
      drawn.at(-1)?.cards.push(card);
    }
    return [
      { id: 'failed', heading: 'Failed', cards: withStatus('failed').filter(matches) },
      { id: 'merged', heading: 'Merged', cards: merged.filter(matches) },
      ...drawn,
      { id: 'ignored', heading: 'Not profiles', cards: withStatus('ignored').filter(matches) },
    ].filter(({ cards }) => cards.length);
  };

  /** @returns {View} */
  const viewInUrl = () => {
    const given = new URLSearchParams(location.hash.slice(1));
    const name = given.get('sort') ?? '';
    return {
      search: given.get('search') ?? '',
      sort: Object.hasOwn(orders, name) ? name : defaultSort,
      page: Math.max(Math.floor(Number(given.get('page'))) || 1, 1),
    };
  };

  /** @param {View} view */
  const urlOf = (view) => {
    const parts = new URLSearchParams();
    if (view.search) parts.set('search', view.search);
    if (view.sort !== defaultSort) parts.set('sort', view.sort);
    if (view.page > 1) parts.set('page', String(view.page));
    return `#${parts}`;
  };

  /**
   * @param {View} view
   * @param {number} count
   */
  const pagerOf = (view, count) => {
    if (count < 2) return '';
    /** @type {(label: string, page: number) => Node | string} */
    const link = (label, page) =>
      page < 1 || page > count || page === view.page
        ? ''
        : element('a', { href: urlOf({ ...view, page }) }, label);
    return element(
      'nav',
      { class: 'pages', 'aria-label': 'Pages' },
      element('span', {}, `Page ${view.page} of ${count}`),
      link('First', 1),
      link('Previous', view.page - 1),
      link('Next', view.page + 1),
      link('Last', count),
    );
  };

  /**
   * @param {Group[]} groups
   * @param {number} page
   */
  const sectionsOf = (groups, page) => {
    /** @type {Map<string, HTMLElement>} */
    const parts = new Map();
    let start = (page - 1) * PAGE_SIZE;
    for (const { id, heading, cards } of groups) {
      const shown = cards.slice(Math.max(start, 0), Math.max(start + PAGE_SIZE, 0));
      start -= cards.length;
      if (!shown.length) continue;
      const part = parts.get(id) ?? element('div', { id });
      part.append(
        element('h2', {}, `${heading} (${grouped(cards.length)})`),
        element('section', {}, ...shown.map(articleOf)),
      );
      parts.set(id, part);
    }
    return [...parts.values()];
  };

  /** @param {Group[]} groups */
  const countCards = (groups) => groups.reduce((sum, { cards }) => sum + cards.length, 0);

  const show = () => {
    const view = viewInUrl();
    const groups = groupsOf(view);
    const pages = Math.ceil(countCards(groups) / PAGE_SIZE);
    view.page = Math.min(view.page, pages);
    if (search.value !== view.search) search.value = view.search;
    sort.value = view.sort;
    const found = countCards(groups.filter(({ id }) => id !== 'merged'));
    byId('shown').textContent = view.search.trim()
      ? `${grouped(found)} of ${grouped(inputs.length)}`
      : '';
    byId('cards').replaceChildren(
      groups.length ? '' : element('p', { class: 'empty' }, `Nothing matches “${view.search}”.`),
      pagerOf(view, pages),
      ...sectionsOf(groups, view.page),
      pagerOf(view, pages),
    );
  };

  const followControls = () => {
    history.replaceState(null, '', urlOf({ search: search.value, sort: sort.value, page: 1 }));
    show();
  };

  const baseline = profiles.find(({ entry }) => entry.baseline)?.entry.baseline;
  byId('cards').before(
    ...(baseline?.notes ?? []).map((note) =>
      element('p', { class: 'baseline-note' }, `Baseline: ${note}`),
    ),
  );
  if (baseline) {
    const caution = 'A card compares one run with one, so a busy machine can pass for a change.';
    byId('cards').before(element('p', { class: 'note' }, caution));
  }
  sort.append(...Object.entries(orders).map(([value, { label }]) => new Option(label, value)));
  search.addEventListener('input', followControls);
  sort.addEventListener('change', followControls);
  addEventListener('popstate', show);
  byId('cards').addEventListener('click', ({ target }) => {
    if (target instanceof Element && target.closest('.pages a')) setTimeout(() => scrollTo(0, 0));
  });
  show();
}
