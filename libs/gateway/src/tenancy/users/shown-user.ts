/** A user, with the id that the hooks left. Only the key says who it is. */
export interface ShownUser {
  key: string;
  shownId: string;
}
