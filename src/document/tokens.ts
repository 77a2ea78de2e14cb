// Tokens for each UTF-16 unit, set a little above what current tokenizers charge for text inside JSON.
const LETTER = 0.23;
const SPACE = 0.15;
const DIGIT = 0.5;
const PUNCTUATION = 0.65;
const ALPHABETIC_SCRIPT = 0.6;
const IDEOGRAPHIC_SCRIPT = 1.25;
/** Ethiopic, Cherokee and their neighbours, which tokenizers spell out in bytes. */
const RARE_SCRIPT = 2.5;
/** JSON writes the escapes of a coloured log as `\u001b`. */
const ESCAPED_CONTROL = 3.5;
/** Hashes and base64 switch between digits and cases all the time, and each switch tends to start a token. */
const SWITCH = 1.05;
const FIRST_THREE_BYTE_CODE = 0x800;

const isRareScript = (code: number) => code >= 0x1200 && code < 0x1e00;
const isTabOrLineEnd = (code: number) => code === 9 || code === 10 || code === 13;
const isLower = (code: number) => code >= 97 && code <= 122;
const isUpper = (code: number) => code >= 65 && code <= 90;
const isDigit = (code: number) => code >= 48 && code <= 57;

function costOf(code: number, previous: number): number {
  if (isLower(code)) return isDigit(previous) ? SWITCH : LETTER;
  if (isUpper(code)) return isLower(previous) || isDigit(previous) ? SWITCH + LETTER : 2 * LETTER;
  if (isDigit(code)) return isDigit(previous) ? DIGIT : 1;
  if (code === 32) return SPACE;
  if (code < 32) return isTabOrLineEnd(code) ? 1 : ESCAPED_CONTROL;
  if (code < 128) return PUNCTUATION;
  if (isRareScript(code)) return RARE_SCRIPT;
  return code < FIRST_THREE_BYTE_CODE ? ALPHABETIC_SCRIPT : IDEOGRAPHIC_SCRIPT;
}

export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++)
    tokens += costOf(text.charCodeAt(index), text.charCodeAt(index - 1));
  return Math.ceil(tokens);
}

/** How much one reply may hold. Either limit may be infinite. */
export interface Budget {
  chars: number;
  tokens: number;
  /** What would give more room, as the start of a sentence. */
  remedy?: string;
}

export const remedyOf = ({ remedy = 'Raise maxChars' }: Budget): string => remedy;

/** The furthest position up to which the text from `start` fits the budget. */
export function fittingEnd(text: string, start: number, budget: Budget): number {
  const end = Math.min(text.length, start + budget.chars);
  if (budget.tokens === Number.POSITIVE_INFINITY) return end;
  let tokens = 0;
  for (let index = start; index < end; index++) {
    tokens += costOf(text.charCodeAt(index), text.charCodeAt(index - 1));
    if (tokens > budget.tokens) return index;
  }
  return end;
}

/** Takes the text's cost out of the budget and returns true, or returns false if it does not fit. */
export const spend = (budget: Budget, text: string): boolean => spendInPlaceOf(budget, '', text);

/** Like `spend`, for a text that replaces one which was paid for. */
export function spendInPlaceOf(budget: Budget, earlier: string, text: string): boolean {
  const chars = text.length - earlier.length;
  if (chars > budget.chars) return false;
  const tokens = estimateTokens(text) - estimateTokens(earlier);
  if (tokens > budget.tokens) return false;
  budget.chars -= chars;
  budget.tokens -= tokens;
  return true;
}
