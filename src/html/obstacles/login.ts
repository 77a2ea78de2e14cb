const PASSWORD_FIELD = /<input\s[^<>]*\btype=["']?password/i;
const LOGIN_TITLE =
  /(?:^|[|·:–—-] )(?:please )?(?:(?:log|sign)[ -]?(?:in|on)(?: required| to [^|·:]+)?|authentication required|anmelden|connexion|iniciar sesión|entrar|вход|ログイン|登录|로그인)(?:$|[.!]| [|·:–—‹-] )/i;
const LOGIN_DEMAND =
  /(?:(?:must|need to|have to) (?:be )?|please |^)(?:log|sign)(?:ged|ed)?[ -]?in to (?:continue\b|(?:view|see|read|access) (?:this|the|that) (?:page|content|post|article|document))/i;
const LOGIN_LINK = /\b(?:href|action)=["'][^"'<>]{0,200}(?:log[-_]?in|sign[-_]?in)/i;

export const hasPasswordField = (html: string) => PASSWORD_FIELD.test(html);

/** A password field alone proves nothing, as many pages have one in their header. */
export function isLoginWall(html: string, titles: string[], text: string): boolean {
  if ([text, ...titles].some((words) => LOGIN_DEMAND.test(words)))
    return hasPasswordField(html) || LOGIN_LINK.test(html);
  return titles.some((title) => LOGIN_TITLE.test(title)) && hasPasswordField(html);
}
