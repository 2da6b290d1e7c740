// Draws the plots of trends.html: a function's weight over time, with a line for each series.
{
  /**
   * @typedef {object} Run
   * @property {string} name
   * @property {string} picture Empty if it has none.
   * @property {number} series
   * @property {number} time In seconds since 1970 if it is dated, and otherwise a rank.
   * @property {boolean} isDated
   * @property {number} whole
   *
   * @typedef {{row: number, name: string, own: number[], total: number[]}} Weights By run.
   * @typedef {{symbol: string, size: number}} Unit
   *
   * @typedef {object} Table The profiles of one measure.
   * @property {string} measure
   * @property {Unit[]} units Smallest first.
   * @property {string[]} series
   * @property {Run[]} runs Oldest first.
   * @property {Weights[]} functions
   *
   * @typedef {object} Subject What a plot shows.
   * @property {number} table
   * @property {number} [row] The function, unless it is the whole program.
   * @property {boolean} isTotal
   * @property {number[]} series Those to stress.
   * @property {number} [step] The first run after it.
   *
   * @typedef {{x: (run: number) => number, y: (value: number) => number}} Scales
   */

  const HEIGHT = 240;
  const MARGIN = { top: 10, right: 12, bottom: 24, left: 64 };
  const COLORS = '#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #8c6bb1 #a6a032'.split(' ');
  const OTHER_COLOR = '#9996';
  const MOST_POINTS = 2000;
  const TICK_SPACING = 110;
  const DAY = 86400;

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  /** @type {{findings: Subject[], tables: Table[]}} */
  const data = JSON.parse(byId('data').textContent ?? '');

  /**
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   * @param {...(Node | string)} children
   */
  const shape = (tag, attributes, ...children) => {
    const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    made.append(...children);
    return made;
  };

  /** @param {number[]} numbers */
  const greatest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);

  /** @param {number} number */
  const rounded = (number) => number.toLocaleString('en-US', { maximumSignificantDigits: 4 });

  /**
   * The value of each run, in the unit that suits the greatest.
   * @param {Subject} subject
   * @param {string} mode "own" or "total", and "-share" for a part of the whole.
   */
  const valuesOf = (subject, mode) => {
    const { runs, functions, units } = data.tables[subject.table];
    const found = functions.find(({ row }) => row === subject.row);
    const weights =
      found?.[mode.startsWith('own') ? 'own' : 'total'] ?? runs.map(({ whole }) => whole);
    if (mode.endsWith('share')) {
      const values = weights.map((weight, run) => (100 * weight) / (runs[run].whole || 1));
      return { values, suffix: '%', axisSuffix: '%' };
    }
    const most = greatest(weights);
    const { symbol, size } = units.findLast((unit) => unit.size <= most) ?? units[0];
    // The name of a count is too long for an axis, and the caption has it.
    const suffix = ` ${symbol}`;
    return {
      values: weights.map((weight) => weight / size),
      suffix,
      axisSuffix: units.length > 1 ? suffix : '',
    };
  };

  /**
   * Round numbers from 0 to just above the greatest value.
   * @param {number} most
   */
  const valueTicks = (most) => {
    const rough = (most || 1) / 4;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    return Array.from({ length: Math.ceil((most || 1) / step) + 1 }, (_, i) => i * step);
  };

  /**
   * Where each run stands on the axis, and what a place is called. Dates and ranks cannot share an
   * axis, and runs of one time would hide each other, so each series then just counts its runs.
   * @param {Run[]} runs
   * @returns {{places: number[], label: (place: number) => string}}
   */
  const timeAxis = (runs) => {
    const times = runs.map(({ time }) => time);
    const areApart = new Set(runs.map((run) => `${run.series} ${run.time}`)).size === runs.length;
    if (areApart && runs.every(({ isDated }) => isDated)) {
      const length = times[times.length - 1] - times[0] < 3 * DAY ? 16 : 10;
      /** @param {number} time */
      const label = (time) => new Date(time * 1000).toISOString().slice(0, length);
      return { places: times, label: (time) => label(time).replace('T', ' ') };
    }
    /** @type {number[]} */
    const counts = [];
    const areRanks = areApart && !runs.some(({ isDated }) => isDated);
    const turns = runs.map(({ series }) => (counts[series] = (counts[series] ?? 0) + 1));
    return { places: areRanks ? times : turns, label: (place) => `run ${place}` };
  };

  /**
   * @param {ReturnType<typeof timeAxis>} axis
   * @param {Scales} scales
   * @param {number} width
   */
  const timeTicks = ({ places, label }, { x }, width) => {
    let free = -Infinity;
    const inOrder = places.map((_, run) => run).sort((a, b) => places[a] - places[b]);
    return inOrder.flatMap((run) => {
      if (x(run) < free || x(run) > width - TICK_SPACING / 3) return [];
      free = x(run) + TICK_SPACING;
      const bottom = HEIGHT - MARGIN.bottom;
      return [
        shape('line', { class: 'grid', x1: x(run), x2: x(run), y1: bottom, y2: bottom + 5 }),
        shape('text', { x: x(run), y: HEIGHT - 6, 'text-anchor': 'middle' }, label(places[run])),
      ];
    });
  };

  /**
   * Every series has a colour if there are enough, and otherwise only those that are stressed.
   * @param {Subject} subject
   */
  const colorsOf = (subject) => {
    const { series } = data.tables[subject.table];
    return series.map((_, number) =>
      series.length <= COLORS.length || !subject.series.length
        ? COLORS[number % COLORS.length]
        : (COLORS[subject.series.indexOf(number)] ?? OTHER_COLOR),
    );
  };

  /**
   * @param {Subject} subject
   * @param {ReturnType<typeof valuesOf>} plotted
   * @param {Scales} scales
   */
  const linesOf = (subject, { values, suffix }, { x, y }) => {
    const { runs, series } = data.tables[subject.table];
    const members = series.map(() => /** @type {number[]} */ ([]));
    runs.forEach((run, index) => members[run.series].push(index));
    /** @param {number} run */
    const point = (run) =>
      shape(
        'a',
        runs[run].picture ? { href: runs[run].picture, tabindex: -1 } : {},
        shape('title', {}, `${runs[run].name}: ${rounded(values[run])}${suffix}`),
        shape('circle', { cx: x(run), cy: y(values[run]), r: 2.5 }),
      );
    const lines = colorsOf(subject).map((color, number) =>
      shape(
        'g',
        {
          class: subject.series.includes(number) ? 'series affected' : 'series',
          style: `--color: ${color}`,
        },
        shape('polyline', {
          points: members[number].map((run) => `${x(run)},${y(values[run])}`).join(' '),
        }),
        ...(runs.length <= MOST_POINTS ? members[number].map(point) : []),
      ),
    );
    return lines.sort((a, b) => a.classList.length - b.classList.length);
  };

  /**
   * A dashed line halfway between the first run after the step and the one before it.
   * @param {Subject} subject
   * @param {Scales} scales
   */
  const stepMark = ({ table, step }, { x }) => {
    if (step === undefined) return '';
    const { runs } = data.tables[table];
    const before = runs.findLastIndex((run, i) => i < step && run.series === runs[step].series);
    const middle = (x(before) + x(step)) / 2;
    const [y1, y2] = [MARGIN.top, HEIGHT - MARGIN.bottom];
    return shape('line', { class: 'step', x1: middle, x2: middle, y1, y2 });
  };

  /**
   * @param {Subject} subject
   * @param {string} mode
   * @param {number} width
   */
  const plotOf = (subject, mode, width) => {
    const plotted = valuesOf(subject, mode);
    const axis = timeAxis(data.tables[subject.table].runs);
    const ticks = valueTicks(greatest(plotted.values));
    const first = -greatest(axis.places.map((place) => -place));
    const length = greatest(axis.places) - first || 1;
    const [left, right] = [MARGIN.left, width - MARGIN.right];
    const bottom = HEIGHT - MARGIN.bottom;
    /** @type {Scales} */
    const scales = {
      x: (run) => left + ((axis.places[run] - first) / length) * (right - left),
      y: (value) => bottom - (value / ticks[ticks.length - 1]) * (bottom - MARGIN.top),
    };
    const compact = new Intl.NumberFormat('en-US', {
      notation: 'compact',
      maximumSignificantDigits: 3,
    });
    const grid = ticks.flatMap((tick) => {
      const y = scales.y(tick);
      const label = compact.format(tick) + plotted.axisSuffix;
      return [
        shape('line', { class: 'grid', x1: left, x2: right, y1: y, y2: y }),
        shape('text', { x: left - 8, y: y + 4, 'text-anchor': 'end' }, label),
      ];
    });
    return shape(
      'svg',
      { role: 'img', 'aria-label': 'The weight in each run, over time' },
      ...grid,
      ...timeTicks(axis, scales, width),
      stepMark(subject, scales),
      ...linesOf(subject, plotted, scales),
    );
  };

  /** @param {Subject} subject */
  const legendOf = (subject) => {
    const { series } = data.tables[subject.table];
    if (series.length < 2 || (series.length > COLORS.length && !subject.series.length)) return [];
    const keys = colorsOf(subject).map((color, i) => [color, series[i] || 'in no series']);
    const named = keys.filter(([color]) => color !== OTHER_COLOR);
    if (named.length < keys.length) named.push([OTHER_COLOR, 'other series']);
    return named.map(([color, name]) => {
      const key = document.createElement('span');
      key.style.setProperty('--color', color);
      key.textContent = name;
      return key;
    });
  };

  /**
   * An outlier opens on shares, since series may differ widely in their totals.
   * @param {Subject} subject
   */
  const modesOf = (subject) => {
    const { measure } = data.tables[subject.table];
    const modes = document.createElement('select');
    modes.ariaLabel = 'What to plot';
    if (subject.row === undefined) {
      modes.append(new Option(`All ${measure}`, 'total'));
      return modes;
    }
    modes.append(
      new Option(`Own ${measure}`, 'own'),
      new Option(`Total ${measure}`, 'total'),
      new Option('Own share', 'own-share'),
      new Option('Total share', 'total-share'),
    );
    const isOutlier = subject.series.length && subject.step === undefined;
    modes.value = (subject.isTotal ? 'total' : 'own') + (isOutlier ? '-share' : '');
    return modes;
  };

  /** @type {Map<Element, () => void>} */
  const painters = new Map();
  const resizes = new ResizeObserver((entries) =>
    entries.forEach(({ target }) => painters.get(target)?.()),
  );

  /**
   * @param {Element} figure
   * @param {Subject} subject
   */
  const fill = (figure, subject) => {
    const modes = modesOf(subject);
    const caption = document.createElement('figcaption');
    caption.append(modes, ...legendOf(subject));
    figure.replaceChildren(shape('svg', {}), caption);
    const paint = () =>
      figure.firstChild?.replaceWith(plotOf(subject, modes.value, figure.clientWidth));
    modes.addEventListener('change', paint);
    painters.set(figure, paint);
    resizes.observe(figure);
    paint();
  };

  const setUpExplorer = () => {
    const filter = /** @type {HTMLInputElement} */ (byId('filter'));
    const chooser = /** @type {HTMLSelectElement} */ (byId('function'));
    const choices = data.tables.flatMap(({ measure, runs, functions }, table) => {
      const suffix = data.tables.length > 1 ? ` (${measure})` : '';
      const whole = { row: undefined, name: 'The whole program', own: [], total: [] };
      return (runs.length ? [...functions, whole] : []).map(({ row, name, own, total }) => ({
        label: name + suffix,
        subject: { table, row, isTotal: greatest(own) < greatest(total) / 10, series: [] },
      }));
    });
    const figure = /** @type {Element} */ (byId('explorer').querySelector('figure'));
    const plotChoice = () => chooser.value && fill(figure, choices[Number(chooser.value)].subject);
    const listChoices = () => {
      const word = filter.value.trim().toLowerCase();
      const options = choices
        .map(({ label }, index) => new Option(label, String(index)))
        .filter(({ text }) => text.toLowerCase().includes(word));
      chooser.replaceChildren(...(options.length ? options : [new Option('Nothing matches', '')]));
      figure.toggleAttribute('hidden', !options.length);
      plotChoice();
    };
    filter.addEventListener('input', listChoices);
    chooser.addEventListener('change', plotChoice);
    byId('explorer').hidden = !choices.length;
    listChoices();
  };

  document
    .querySelectorAll('.finding figure')
    .forEach((figure, index) => fill(figure, data.findings[index]));
  setUpExplorer();
}
