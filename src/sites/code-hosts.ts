import { diffRoutesOf, README_PATHS, servingFiles } from './git.js';
import { isOnHost, type Site } from './site.js';

/** First path segments of a host's own pages, which look like an owner. A Space's README holds little but its settings. */
const OWN_PAGES = {
  github: `about account advisories apps codespaces collections contact customer-stories enterprise enterprises events
    explore features issues login marketplace notifications open-source organizations orgs pricing pulls readme resources
    search security sessions settings site solutions sponsors stars team topics trending users`,
  forgejo: '- admin api assets explore org repo user',
  huggingFace: `api blog changelog chat collections docs enterprise inference learn models organizations papers posts
    settings spaces tasks`,
};

const isOwnPage = (pathname: string, names: string) =>
  names.split(/\s+/).includes(pathname.split('/')[1]?.toLowerCase() ?? '');

const GITHUB_RAW = 'https://raw.githubusercontent.com';

export const github: Site = {
  takes: (url) => isOnHost(url, 'github.com') || url.origin === GITHUB_RAW,
  sources({ origin, pathname, searchParams }) {
    const [, repository, route = ''] = /^\/([\w-]+\/[\w.-]+?)(?:\.git)?(?:\/(.*))?$/.exec(pathname) ?? [];
    if (origin === GITHUB_RAW || !repository || isOwnPage(pathname, OWN_PAGES.github)) return [];
    const file = /^(?:blob|raw)\/([^/]+\/.*[^/])$/.exec(route)?.[1];
    if (file) return [`${GITHUB_RAW}/${repository}/${file}`];
    if (route) return diffRoutesOf(route, 'pull').map((diff) => `https://github.com/${repository}/${diff}`);
    // A tab such as ?tab=MIT-1-ov-file shows another file than the README.
    if (searchParams.get('tab')?.startsWith('readme') === false) return [];
    // GitHub shows the one in `.github` before the root's.
    return ['.github/README.md', ...README_PATHS].map((path) => `${GITHUB_RAW}/${repository}/HEAD/${path}`);
  },
  ...servingFiles(/^https:\/\/raw\.githubusercontent\.com(?:\/[^/]+){3}\//, (rawUrl) =>
    rawUrl.replace(GITHUB_RAW, 'https://media.githubusercontent.com/media'),
  ),
};

export const gitlab: Site = {
  // The `/-/blob/` route is GitLab's alone, so it also finds self-hosted servers.
  takes: ({ hostname, pathname }) => hostname === 'gitlab.com' || pathname.includes('/-/blob/'),
  sources({ origin, pathname }) {
    // Older links lack the dash.
    const path = pathname.includes('/-/') ? pathname : pathname.replace('/blob/', '/-/blob/');
    const [, project, file] = /^((?:\/[^/]+){2,}?)\/-\/blob\/([^/]+\/.*[^/])$/.exec(path) ?? [];
    return file ? [`${origin}${project}/-/raw/${file}`] : [];
  },
  ...servingFiles(/^.+?\/-\/raw\/[^/]+\//),
};

export const bitbucket: Site = {
  takes: (url) => isOnHost(url, 'bitbucket.org'),
  sources({ pathname }) {
    const [, repository, file] = /^(\/[^/]+\/[^/]+)\/src\/([^/]+\/.*[^/])$/.exec(pathname) ?? [];
    return file ? [`https://bitbucket.org${repository}/raw/${file}`] : [];
  },
  ...servingFiles(/^https:\/\/[^/]+\/[^/]+\/[^/]+\/raw\/[^/]+\//),
};

/** A server may live under one more folder. */
const FORGEJO_ROUTE = /^((?:\/[\w.-]+){2,3}?)\/((?:src|raw)\/(?:branch|tag|commit)\/.+|(?:pulls|commit)\/.+)$/;

/** Also Gitea. Their routes find self-hosted servers, but there nothing tells a repository's root from any other page. */
export const forgejo: Site = {
  takes: (url) => isOnHost(url, 'codeberg.org', 'code.forgejo.org', 'gitea.com') || FORGEJO_ROUTE.test(url.pathname),
  sources({ origin, pathname }) {
    const [, repository, route = ''] = FORGEJO_ROUTE.exec(pathname) ?? [];
    const file = /^src\/(\w+\/[^/]+\/.*[^/])$/.exec(route)?.[1];
    if (file) return [`${origin}${repository}/raw/${file}`];
    if (route) return diffRoutesOf(route, 'pulls').map((diff) => `${origin}${repository}/${diff}`);
    const root = /^(\/[\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(pathname)?.[1];
    if (!root || isOwnPage(pathname, OWN_PAGES.forgejo)) return [];
    // Only the API serves a file of the default branch without being told its name.
    return [...README_PATHS, '.github/README.md'].map((path) => `${origin}/api/v1/repos${root}/raw/${path}`);
  },
  ...servingFiles(/^.+?\/raw\/(?:branch|tag|commit)\/[^/]+\/|^.+?\/api\/v1\/repos\/[^/]+\/[^/]+\/raw\//, (rawUrl) =>
    rawUrl.replace(/^(https?:\/\/[^/]+(?:\/[^/]+){2,}?)\/raw\//, '$1/media/'),
  ),
};

/** The oldest repositories have no owner. */
const HUGGING_FACE_FILE = /^((?:\/datasets|\/spaces)?(?:\/[\w.-]+){1,2}?)\/blob\/([^/]+\/.*[^/])$/;
const MODEL_OR_DATASET = /^((?:\/datasets|(?!\/datasets\/))\/[\w.-]+\/[\w.-]+)\/?$/;
const HUGGING_FACE_RAW = /^(https:\/\/[^/]+(?:\/[^/]+){1,3}?)\/raw\/([^/]+\/)/;

export const huggingFace: Site = {
  takes: (url) => isOnHost(url, 'huggingface.co', 'hf.co'),
  sources({ pathname }) {
    const card = isOwnPage(pathname, OWN_PAGES.huggingFace) ? null : MODEL_OR_DATASET.exec(pathname);
    const [, repository, file = 'main/README.md'] = HUGGING_FACE_FILE.exec(pathname) ?? card ?? [];
    // `raw` needs no redirect, and `resolve` also serves large files.
    return repository ? ['raw', 'resolve'].map((route) => `https://huggingface.co${repository}/${route}/${file}`) : [];
  },
  ...servingFiles(HUGGING_FACE_RAW, (rawUrl) => rawUrl.replace(HUGGING_FACE_RAW, '$1/resolve/$2')),
};
