export const namesOf = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

export const HEADINGS = namesOf('h1 h2 h3 h4 h5 h6');

/** Elements that a browser starts on a new line. */
export const BLOCKS = namesOf(`
  address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav ol p plaintext pre search
  section summary table tbody td tfoot th thead tr ul xmp #root #comment #footnote`);
