const ENGLISH = /^[a-z]{3,30}$/;

/** Applied in order, each to what the one before left. */
const ENDINGS: [RegExp, string][] = [
  [/(?<=..[^su])s$/, ''],
  [/(?<=....)ment$/, ''],
  [/(?<=[aeiouy].*)(?<=...)(?:ing|(?<!e)ed)$/, ''],
  [/(?<=..)(?:ie|y)$|(?<=.....)ic$/, 'i'],
  [/(?<=...)e$/, ''],
  [/(?<=..)([^aeiou])\1$/, '$1'],
];

/** The same for the common forms of one English word. It need not be a word itself. */
export function stem(word: string): string {
  return ENGLISH.test(word) ? ENDINGS.reduce((rest, [ending, left]) => rest.replace(ending, left), word) : word;
}
