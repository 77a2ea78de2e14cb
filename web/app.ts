import { createActivity } from './activity.js';
import { createApi, type ReadRequest } from './api.js';
import { byId } from './dom.js';
import { createResultPane } from './result.js';

function start(): void {
  const form = byId('request', HTMLFormElement);
  const url = byId('url', HTMLInputElement);
  const query = byId('query', HTMLInputElement);
  const api = createApi();
  const activity = createActivity();
  const pane = createResultPane(() => {
    url.value = lastUrl.split('#')[0] ?? '';
    read();
  });
  let lastUrl = '';
  /** What asks for the very snapshot that is on show. */
  let shown: ReadRequest = {};

  function read(refresh = false): void {
    const request = Object.fromEntries(new FormData(form)) as ReadRequest;
    if (url.value !== lastUrl) query.value = '';
    lastUrl = url.value;
    document.body.classList.add('started');
    pane.hide();
    void activity.run('Reading the page', async (signal, onProgress) => {
      const result = await api.readWhole({ ...request, refresh }, signal, onProgress);
      shown = { ...request, contentHash: result.contentHash, section: result.section?.slug };
      pane.showPage(result);
      if (query.value.trim()) pane.showAnswer(await api.read({ ...shown, query: query.value }, signal));
    });
  }

  function search(): void {
    const words = query.value.trim();
    if (words) {
      void activity.run('Finding passages', async (signal) => {
        pane.showAnswer(await api.read({ ...shown, query: words }, signal));
      });
    } else {
      activity.cancel();
      pane.dropAnswer();
    }
  }

  form.addEventListener('submit', (event) => {
    event.preventDefault();
    // Whoever asks for the same page again wants it fresh.
    read(url.value === lastUrl);
  });
  byId('switches', HTMLElement).addEventListener('change', () => {
    if (lastUrl && url.value.trim()) read();
  });
  byId('search', HTMLFormElement).addEventListener('submit', (event) => {
    event.preventDefault();
    search();
  });
  query.addEventListener('input', () => {
    if (!query.value) search();
  });
  url.focus();
}

start();
