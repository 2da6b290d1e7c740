// Shorter forms of a function's name, as src/util/short_name.c makes them.

const WORD = '[\\w$\\u0080-\\uffff]';
const ENDS_IN_WORD = new RegExp(`${WORD}$`);
const STARTS_WITH_WORD = new RegExp(`^${WORD}`);
const OPERATOR =
  /^operator(\(\)|\[\]|<=>|<<=|<<|<=|<| new\[\]| delete\[\]| new| delete| |[-+*/%^&|~!=>,]+)/;
const ENDINGS = /^(cold|constprop|isra|llvm|part|cpp|hpp|java|mjs|php|dll|dylib|exe)$/;

/** @param {string} kept */
const followsWord = (kept) => ENDS_IN_WORD.test(kept.slice(-1));

/**
 * The length of the C++ operator's name that comes next, or 0. Its signs are not brackets.
 * @param {string} kept
 * @param {string} rest
 */
function operatorLength(kept, rest) {
  return rest[0] !== 'o' || followsWord(kept) ? 0 : (OPERATOR.exec(rest)?.[0].length ?? 0);
}

/**
 * The length of the bracketed text that `text` starts with, or 0 if it is never closed. Within
 * round, square or curly brackets, "<" and ">" may be comparisons, so they are not counted there.
 * @param {string} text
 */
function bracketedLength(text) {
  for (let at = 0, angles = 0, others = 0; at < text.length; at++) {
    if ('([{'.includes(text[at])) others++;
    else if (others) others -= Number(')]}'.includes(text[at]));
    else if (text[at] === '<') angles++;
    else if (text[at] === '>' && text[at - 1] !== '-') angles--;
    if (!angles && !others) return at + 1;
  }
  return 0;
}

/**
 * Of Rust's "<Type as Trait>" or "<impl Trait for Type>", the type without its arguments.
 * @param {string} group
 */
function rustType(group) {
  const type = group.slice(1, -1).replace(/^impl(.*? for | )/s, '');
  return type.replace(/^(<|&|\*const |\*|mut |dyn )*/, '').split(/ as |</)[0];
}

/**
 * What is kept, once a group in angle brackets has been dealt with.
 * @param {string} kept
 * @param {string} group
 * @param {string} after
 * @param {boolean} followsOperator
 */
function withoutGroup(kept, group, after, followsOperator) {
  const isName = /^<(init>|clinit>|lambda|unnamed)/.test(group);
  const isFirst = !kept || kept.endsWith('`');
  if (!isName && (isFirst ? after.startsWith('::') : group.startsWith('<impl ')))
    return kept + rustType(group);
  if (followsWord(kept) || followsOperator) return kept;
  return !isName && kept.endsWith('::') ? kept.slice(0, -2) : kept + group;
}

/** @param {string} rest */
function withoutTemplates(rest) {
  let kept = '';
  for (let sign = 0, size = 0; rest; rest = rest.slice(size)) {
    const followsOperator = sign > 0;
    sign = operatorLength(kept, rest);
    const opens =
      rest[0] === '<' || (/^\[(\.\.\.\]|go\.shape|abi:)/.test(rest) && followsWord(kept));
    if (followsOperator && rest.startsWith(' <')) {
      sign = size = 1;
    } else if (opens && (size = bracketedLength(rest))) {
      kept = withoutGroup(kept, rest.slice(0, size), rest.slice(size), followsOperator);
    } else {
      size = opens ? rest.length : sign || 1;
      kept += rest.slice(0, size);
    }
  }
  return kept;
}

/**
 * @param {string} rest
 * @param {boolean} hasResultType A demangler writes one only before a function that is a template.
 */
function withoutParameters(rest, hasResultType) {
  let kept = '';
  for (let sign = 0, nameStart = 0; rest;) {
    const followsName = sign || followsWord(kept) || kept.endsWith('>');
    sign = operatorLength(kept, rest);
    const size = rest[0] === '(' ? bracketedLength(rest) : sign || 1;
    if (rest[0] === ' ' && hasResultType) nameStart = kept.length + 1;
    if (rest[0] !== '(' || !followsName || !size) {
      kept += rest.slice(0, size || rest.length);
      rest = rest.slice(size || rest.length);
      continue;
    }
    // C++'s qualifiers may follow, or the result in a Java descriptor.
    rest = rest.slice(size).replace(/^( const| volatile| &&| &| noexcept)*([BCDFIJLSVZ[].*)?/s, '');
    [kept, nameStart, hasResultType] = [kept.slice(nameStart), 0, false];
  }
  return kept;
}

/**
 * Of a path after the name, such as "(lib/shelf.py:3)", keeps the file and line.
 * @param {string} name
 */
function withoutFolders(name) {
  const [, start, file] = /^([^ ]*(?= )[^/\\]*[ (])[^/\\]*(?:[/\\].*)?[/\\](.*)$/s.exec(name) ?? [];
  return file?.includes('.') ? start + file : name;
}

/**
 * Whether what follows a dot ends a file's or a host's name, or marks a compiler's copy.
 * @param {string} text
 */
function isEnding(text) {
  const [, letters = '', after = ''] = /^([a-zA-Z]*)(.*)$/s.exec(text) ?? [];
  if (after.startsWith('/')) return true;
  if (STARTS_WITH_WORD.test(after)) return false;
  if (letters.length > 2) return ENDINGS.test(letters);
  return letters ? letters[0] >= 'a' : text[0] !== '(';
}

/**
 * Whether a part of a name means nothing without the part before it.
 * @param {string} part
 */
function needsOwner(part) {
  if (part.startsWith('operator')) return !STARTS_WITH_WORD.test(part.slice('operator'.length));
  return /^($|(func|gowrap|deferwrap)?\d|[:/{<]|\$_|'lambda)/.test(part);
}

/**
 * Without its first "a::", "a.", "a/" or "a`", or '' if it has none.
 * @param {string} name
 */
function withoutQualifier(name) {
  for (let rest = name; rest && rest[0] !== ' ';) {
    const isFirst = rest === name;
    const separator = /^([./`]|:::?)/.exec(rest)?.[0];
    const size = '<([{'.includes(rest[0]) ? bracketedLength(rest) : (separator?.length ?? 1);
    if (!size) break;
    rest = rest.slice(size);
    if (separator && !isFirst && !needsOwner(rest) && !(separator === '.' && isEnding(rest)))
      return rest;
  }
  return '';
}

/**
 * Without a last "(shelf.py:3)" or "shelf.js:3".
 * @param {string} name
 */
function withoutPlace(name) {
  const [, function_] = /^([^ ]+) (?:\(.*\)|.*:.*\d)$/s.exec(name) ?? [];
  return function_ && STARTS_WITH_WORD.test(name) ? function_ : name;
}

/**
 * Ever shorter forms of a name, starting with the name itself.
 * @param {string} name
 * @param {boolean} dropsAllParts If not, only qualifiers are dropped.
 */
export function* shorterNames(name, dropsAllParts) {
  let form = name;
  yield form;
  if (dropsAllParts) {
    yield (form = withoutTemplates(form) || name);
    yield (form = withoutParameters(form, name.includes('>(')) || name);
    yield (form = withoutFolders(form));
    yield (form = withoutPlace(form));
  }
  while ((form = withoutQualifier(form))) yield form;
}
