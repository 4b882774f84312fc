/** Whether an entry of an agent's `tools` names this tool. `*` stands for any text. */
export function toolPatternMatches(pattern: string, name: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return pattern === name;
  let at = first.length;
  for (const piece of middle) {
    const found = name.indexOf(piece, at);
    if (found === -1) return false;
    at = found + piece.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at <= name.length - last.length;
}
