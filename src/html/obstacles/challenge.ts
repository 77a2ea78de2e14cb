/** Markup that only a bot-protection product's own interstitial has, not the pages that the product guards. */
const CHALLENGE_MARKUP = new RegExp(
  [
    String.raw`window\._cf_chl_opt|id="cf-(?:challenge-running|please-wait)"|class="cf-browser-verification`, // Cloudflare
    String.raw`\b(?:geo|ct)\.captcha-delivery\.com/`, // DataDome
    `id=["']px-captcha["']`, // HUMAN
    String.raw`Incapsula incident ID|_Incapsula_Resource\?(?:CWUDNSAI|SWUDNSAI)`, // Imperva
    String.raw`window\.gokuProps|/errors/validateCaptcha`, // AWS and Amazon
    'id="anubis_challenge"', // Anubis
    'id="sec-if-cpt-container"', // Akamai
    String.raw`/\.well-known/(?:ddos-guard/js-challenge|sgcaptcha/)`, // DDoS-Guard and SiteGround
    'sucuri_cloudproxy_js', // Sucuri
  ].join('|'),
);

const CHALLENGE_TITLE =
  /^(?:just a moment|one moment,? please|checking your browser|attention required! \| cloudflare|(?:please )?verify(?:ing)? (?:that )?you(?: are|'re|’re) (?:a )?human|are you a (?:human|robot)|making sure you(?:'|’|&#39;)re not a bot|(?:human|bot) verification|robot (?:check|or human)|pardon our interruption|client challenge|vercel security checkpoint|ddos-guard|access to this page has been denied)[\s.…!?]*$/i;

export const hasChallengeMarkup = (html: string) => CHALLENGE_MARKUP.test(html);

export const isChallengeTitle = (title: string) => CHALLENGE_TITLE.test(title.trim());

const CAPTCHA_WIDGET = /class=["'][^"'<>]{0,100}\b(?:g-recaptcha|h-captcha|cf-turnstile)\b/;
const CHALLENGE_DEMAND =
  /(?:verify|confirm|prove)(?:ing)? (?:that )?you(?: are|['’]re) (?:a human|human|not a (?:ro)?bot)|unusual traffic|complete the (?:security check|captcha) to (?:access|continue)/i;
const CHALLENGE_WORDS = /verif|check|browser|captcha|\b(?:ro)?bots?\b|human|blocked|incident|cookies|security/i;

/** For a short page with status 200, where one sign is not enough: its words must agree. */
export function isChallenge(html: string, titles: string[], text: string): boolean {
  // The words come first, as the markup may run to megabytes.
  const mayBeOne = text === '' || CHALLENGE_WORDS.test(text);
  if (mayBeOne && titles.some(isChallengeTitle) && /<(?:script|form|iframe)\b/i.test(html)) return true;
  if (mayBeOne && hasChallengeMarkup(html)) return true;
  // A contact form has a captcha too, but also a place to write.
  return CHALLENGE_DEMAND.test(`${titles} ${text}`) && CAPTCHA_WIDGET.test(html) && !/<textarea\b/i.test(html);
}
