import { texOfMathml } from '../html/widgets/math/mathml.js';
import { createText, type Element, textOf } from '../tree/nodes.js';
import { all, child, childrenOf, element, flagIn, valueIn } from './xml.js';

const FUNCTION = /^(?:(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan|cot)h?|sec|csc|log|ln|exp|lim|min|max|det|gcd)$/;
const SIGNS: Record<string, string> = {
  '−': '-',
  '\\': '\\backslash ',
  '^': '\\hat{}',
  '∰': '\\oiiint ',
  '~': '\\sim ',
  '°': '{}^{\\circ}',
  '‖': '\\|',
  '⋃': '\\bigcup ',
  '⋂': '\\bigcap ',
  '⋀': '\\bigwedge ',
  '⋁': '\\bigvee ',
};
const ACCENTS: Record<string, string> = {
  '\u0302': 'hat',
  '\u0303': 'tilde',
  '\u0304': 'bar',
  '\u0305': 'bar',
  '\u0307': 'dot',
  '\u0308': 'ddot',
  '\u20d7': 'vec',
  '⏞': 'overbrace',
  '⏟': 'underbrace',
};
const ALPHABETS = new Map(Object.entries({ 'double-struck': 'mathbb', script: 'mathcal', fraktur: 'mathfrak' }));

function texOfSign(sign: string): string {
  if (/[{}%#$_]/.test(sign)) return `\\${sign}`;
  return SIGNS[sign] ?? `${texOfMathml(element('math', [element('mo', sign)]))} `;
}

const texOfText = (text: string) =>
  text.replace(/[\u200b\u2061-\u2064]/g, '').replace(/[{}%#$_\\^~]|[^\s!-~]/gu, texOfSign);

function texOfRun(run: Element): string {
  const text = all(run, 't').map(textOf).join('');
  const properties = child(run, 'rPr');
  if (flagIn(properties, 'nor')) return `\\text{${text.replace(/[{}%#$_&]/g, '\\$&')}}`;
  if (FUNCTION.test(text) && (run.parent?.name === 'fName' || valueIn(properties, 'sty') === 'p')) return `\\${text} `;
  const alphabet = ALPHABETS.get(valueIn(properties, 'scr') ?? '');
  return alphabet ? `\\${alphabet}{${texOfText(text)}}` : texOfText(text);
}

function texOf(node: Element | undefined): string {
  if (!node || /Pr$|^del$/.test(node.name)) return '';
  const part = (name: string) => texOf(child(node, name)).trim();
  const parts = (parent: Element) => childrenOf(parent).flatMap((inner) => (inner.name === 'e' ? texOf(inner) : []));
  const properties = child(node, `${node.name}Pr`);
  const option = (name: string, usual = '') => valueIn(properties, name) ?? usual;
  const scripts = () => (part('sub') && `_{${part('sub')}}`) + (part('sup') && `^{${part('sup')}}`);
  const wrap = (base: string) => (/^(?:.|\\\w+)$/.test(base) ? base : `{${base}}`);
  switch (node.name) {
    case 'r':
      return texOfRun(node);
    case 'f':
      if (option('type') === 'noBar') return `{${part('num')} \\atop ${part('den')}}`;
      return `\\frac{${part('num')}}{${part('den')}}`;
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return wrap(part('e')) + scripts();
    case 'sPre':
      return `{}${scripts()}${part('e')}`;
    case 'rad':
      return `\\sqrt${part('deg').replace(/.+/s, '[$&]')}{${part('e')}}`;
    case 'nary':
      return `${texOfText(option('chr', '∫')).trim()}${scripts()}{${part('e')}}`;
    case 'd': {
      const [open, close] = [option('begChr', '('), option('endChr', ')')].map((sign) => texOfText(sign) || '.');
      return `\\left${open}${parts(node).join(texOfText(option('sepChr', '|')))}\\right${close}`;
    }
    case 'func':
      return `${part('fName')}{${part('e')}}`;
    case 'limLow':
    case 'limUpp':
      return `\\${node.name === 'limLow' ? 'under' : 'over'}set{${part('lim')}}{${part('e')}}`;
    case 'acc':
    case 'groupChr': {
      const sign = option('chr', node.name === 'acc' ? '\u0302' : '⏟');
      const side = node.name === 'acc' || option('pos') === 'top' ? 'over' : 'under';
      return `\\${ACCENTS[sign.charAt(0)] ?? `${side}set{${texOfText(sign)}}`}{${part('e')}}`;
    }
    case 'bar':
      return `\\${option('pos') === 'top' ? 'over' : 'under'}line{${part('e')}}`;
    case 'm':
      return `\\begin{matrix}${all(node, 'mr')
        .map((row) => parts(row).join(' & '))
        .join(' \\\\ ')}\\end{matrix}`;
    case 'eqArr':
      return `\\begin{aligned}${parts(node).join(' \\\\ ')}\\end{aligned}`;
    case 'phant':
      return flagIn(properties, 'show') === false ? '' : part('e');
    default:
      return childrenOf(node).map(texOf).join('');
  }
}

export const mathOf = (tex: string, isDisplay: boolean): Element =>
  element('#math', [createText(tex)], isDisplay ? { display: '' } : {});

/** The equations of an `oMath` or `oMathPara` element of Office Math, as TeX. */
export const equationsOf = (math: Element): Element[] =>
  (math.name === 'oMath' ? [math] : all(math, 'oMath')).map((equation) =>
    // A space is needed only between a command and a letter.
    mathOf(texOf(equation).replace(/(\\[a-z]+) (?![a-z])/gi, '$1'), math.name !== 'oMath'),
  );
