/** Gives every text column that the SQL declares the "C" collation, so that ids sort bytewise in any database. */
export function collateBytewise(sql) {
  return sql.replace(
    /^(\s+"[^"]+"|.*\b(?:ADD COLUMN\s+"[^"]+"|SET DATA TYPE)) (TEXT(?:\[\])?)(?=[ ,;]|$)/gm,
    '$1 $2 COLLATE "C"',
  );
}
