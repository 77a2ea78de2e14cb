import { PagewellError } from '../failures/errors.js';
import { hasChallengeMarkup, isChallengeTitle } from '../html/obstacles/challenge.js';
import { hasPasswordField } from '../html/obstacles/login.js';
import { quote } from '../text/quote.js';
import { mayBeHtml } from './body.js';
import { StatusError } from './status.js';
import { header, type Response } from './transport.js';

const LOGIN_PATH =
  /\/(?:log[-_]?[io]n|sign[-_]?in|sso|saml2?|authorize|authwall|servicelogin|wp-login|openid-connect|session\/new)(?:\.\w+)?(?:[/;]|$)/i;
const LOGIN_HOST = /^(?:login|signin|sso|auth|accounts?|id|idp)\./;
const RETURN_PARAMETER =
  /^(?:next|continue|then|dest|goto|from|service|state|client_id|samlrequest|.*(?:return|redir|callback|destination).*)$/i;
const CHALLENGE_STATUSES = new Set([401, 403, 405, 429, 503]);
const SEARCHED_BYTES = 512 * 1024;

export const hasChallengeHeader = (response: Response) =>
  header(response, 'cf-mitigated') === 'challenge' ||
  header(response, 'x-vercel-mitigated') === 'challenge' ||
  /^(?:challenge|captcha)$/.test(header(response, 'x-amzn-waf-action') ?? '');

export const botChallenge = ({ url, status }: Response) =>
  new PagewellError(
    'BOT_CHALLENGE',
    `${quote(url.host)} showed a bot challenge (HTTP ${status}) in place of the page. Pagewell does not solve these: use another source, or ask the user to open the page.`,
    { status },
  );

const LOGIN_ADVICE = 'The user can put a valid login for the site in the file that PAGEWELL_FETCH_HEADERS_FILE names.';
const CONTACT_ADVICE =
  'The site asks automated readers for a contact address. The user can put an email address or URL in PAGEWELL_CONTACT, or in USER_AGENT if that is set.';

/** The error for a status, by what its page says. No article about challenges is expected there. */
export function refusalOf(response: Response, page: string, userAgent: string): PagewellError {
  const { url, status } = response;
  const isChallenge = () => hasChallengeMarkup(page) || isChallengeTitle(/<title[^<>]*>([^<]*)/i.exec(page)?.[1] ?? '');
  if (CHALLENGE_STATUSES.has(status) && mayBeHtml(response) && isChallenge()) return botChallenge(response);
  if (status === 401) {
    return new PagewellError('LOGIN_REQUIRED', `${quote(url.host)} wants a login (HTTP 401). ${LOGIN_ADVICE}`, {
      status,
    });
  }
  const asksForContact = status === 403 && /user[- ]agent/i.test(page) && /contact|policy|identif/i.test(page);
  return new StatusError(response, asksForContact && !/@|:\/\//.test(userAgent) ? CONTACT_ADVICE : undefined);
}

export const isLoginUrl = (url: URL) => LOGIN_PATH.test(url.pathname) || LOGIN_HOST.test(url.hostname);

/** A login page's address is not proof, as docs have pages called "login": it must offer a way back, or a form. */
export function refuseLoginRedirect(requested: URL, final: URL, body: Buffer): void {
  if (isLoginUrl(requested) || !isLoginUrl(final)) return;
  const leadsBack = [...final.searchParams.keys()].some(
    (key) => RETURN_PARAMETER.test(key) && !requested.searchParams.has(key),
  );
  if (!leadsBack && !hasPasswordField(body.toString('latin1', 0, SEARCHED_BYTES))) return;
  throw new PagewellError(
    'LOGIN_REQUIRED',
    `The site redirected to the login page ${quote(final.origin + final.pathname)}. ${LOGIN_ADVICE}`,
  );
}
