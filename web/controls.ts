import { byId } from './dom.js';
import { NOWHERE, type Place, placeOf } from './place.js';

export interface Intents {
  /** The form was sent. */
  read(place: Place): void;
  /** A switch or the query changed, for the open document. */
  change(change: Partial<Place>): void;
  /** The query on show was sent again. */
  findNext(): void;
  openFile(file: File): void;
}

/** The form, the switches, the query field, and the two ways to give a file. */
export function createControls(intents: Intents) {
  const form = byId('request', HTMLFormElement);
  const url = byId('url', HTMLInputElement);
  const query = byId('query', HTMLInputElement);
  const exact = byId('exact', HTMLInputElement);
  const picker = byId('file', HTMLInputElement);
  const radios = [...document.querySelectorAll<HTMLInputElement>('input[type=radio]')];
  let shown = NOWHERE;

  // A space can be part of what is sought exactly.
  const typedQuery = (): Pick<Place, 'query' | 'match'> =>
    exact.checked
      ? { query: query.value.trim() && query.value, match: 'exact' }
      : { query: query.value.trim(), match: 'words' };

  function showPrompt(): void {
    const asksSite = shown.scope === 'site' && !exact.checked;
    query.placeholder = exact.checked ? 'Find this text…' : asksSite ? 'Ask the site…' : 'Find passages…';
    byId('find', HTMLButtonElement).textContent = asksSite ? 'Ask' : 'Find';
  }

  form.addEventListener('submit', (event) => {
    event.preventDefault();
    intents.read({ ...placeOf(new FormData(form)), url: url.value.trim() });
  });
  for (const radio of radios) radio.addEventListener('change', () => intents.change({ [radio.name]: radio.value }));
  byId('search', HTMLFormElement).addEventListener('submit', (event) => {
    event.preventDefault();
    const wanted = typedQuery();
    const isShown = wanted.query === shown.query && wanted.match === shown.match;
    if (isShown && wanted.query && exact.checked && shown.scope === 'page') intents.findNext();
    else intents.change(wanted);
  });
  exact.addEventListener('change', () => {
    showPrompt();
    if (query.value && shown.scope === 'page') intents.change(typedQuery());
  });
  query.addEventListener('input', () => {
    if (!query.value && shown.query && shown.scope === 'page') intents.change({ query: '' });
  });

  const chooseFile = () => picker.click();
  byId('choose', HTMLButtonElement).onclick = chooseFile;
  picker.addEventListener('change', () => {
    if (picker.files?.[0]) intents.openFile(picker.files[0]);
    // So that the same file can be chosen again.
    picker.value = '';
  });
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('receiving', type === 'dragover');
      if (type === 'drop' && event.dataTransfer.files[0]) intents.openFile(event.dataTransfer.files[0]);
    });
  }

  return {
    chooseFile,
    submit: () => form.requestSubmit(),
    typedUrl: () => url.value.trim(),
    /** As they are set, which after a failure is not as the open document has them. */
    switches: (): Partial<Place> =>
      Object.fromEntries(radios.flatMap(({ checked, name, value }) => (checked ? [[name, value]] : []))),
    edit(): void {
      url.focus();
      url.select();
    },
    /** What someone has typed stays, unless the place has a new value for that field or `overwrites` is set. */
    show(place: Place, overwrites: boolean): void {
      if (overwrites || place.url !== shown.url || place.file !== shown.file) url.value = place.url;
      if (overwrites || place.query !== shown.query) query.value = place.query;
      if (overwrites || place.match !== shown.match) exact.checked = place.match === 'exact';
      for (const radio of radios) radio.checked = place[radio.name as keyof Place] === radio.value;
      byId('scope-switch', HTMLElement).hidden = place.file !== '';
      shown = place;
      showPrompt();
    },
  };
}
