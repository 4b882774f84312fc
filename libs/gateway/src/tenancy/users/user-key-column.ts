/** The default of the `user_key` columns. It marks a row of release 0.1.0, whose user has yet to be read from its text. */
export const UNIDENTIFIED = '';

/** A column's value, as an event carries it. */
export function userKeyIn(column: string | null): string | null | undefined {
  return column === UNIDENTIFIED ? undefined : column;
}

/** The reverse, for a row that inherits its user from a stored event. */
export function userKeyColumn(userKey: string | null | undefined): string | null {
  return userKey === undefined ? UNIDENTIFIED : userKey;
}
