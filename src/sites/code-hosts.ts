/** First path segments of GitHub's own pages, which look like an owner and a repository. */
const GITHUB_PAGES = new Set(
  `about account advisories apps codespaces collections contact customer-stories enterprise enterprises events explore
  features issues login marketplace notifications open-source organizations orgs pricing pulls readme resources search
  security sessions settings site solutions sponsors stars team topics trending users`.split(/\s+/),
);

function github({ pathname, searchParams }: URL): string | undefined {
  const [, owner = '', repository, file] =
    /^\/([\w-]+)\/([\w.-]+?)(?:\.git)?(?:\/?|\/(?:blob|raw)\/([^/]+\/.*[^/]))$/.exec(pathname) ?? [];
  if (!repository || GITHUB_PAGES.has(owner.toLowerCase())) return undefined;
  // A tab such as ?tab=MIT-1-ov-file shows another file than the README.
  if (!file && !(searchParams.get('tab') ?? 'readme').startsWith('readme')) return undefined;
  return `https://raw.githubusercontent.com/${owner}/${repository}/${file ?? 'HEAD/README.md'}`;
}

function bitbucket({ pathname }: URL): string | undefined {
  const [, repository, file] = /^(\/[^/]+\/[^/]+)\/src\/([^/]+\/.*[^/])$/.exec(pathname) ?? [];
  return file && `https://bitbucket.org${repository}/raw/${file}`;
}

/** The `/-/blob/` route is GitLab's alone, so it also finds self-hosted servers. */
function gitlab({ origin, hostname, pathname }: URL): string | undefined {
  const route = hostname === 'gitlab.com' && !pathname.includes('/-/') ? '/blob/' : '/-/blob/';
  const at = pathname.indexOf(route);
  const [project, file] = [pathname.slice(0, at), pathname.slice(at + route.length)];
  const isFile = at > 0 && project.lastIndexOf('/') > 0 && file.includes('/') && !file.endsWith('/');
  return isFile ? `${origin}${project}/-/raw/${file}` : undefined;
}

/** The raw content behind a code host's page for one file, or behind a GitHub repository's root. */
export function rawUrlOf(url: URL): string | undefined {
  const host = url.host.replace(/^www\./, '');
  if (host === 'github.com') return github(url);
  return host === 'bitbucket.org' ? bitbucket(url) : gitlab(url);
}
