import { testConversions } from '../support/convert.js';

const PAIRED = '**npm**\n\nOne\n\n**Yarn**\n\nTwo';
const HIDE = 'style="display:none"';
const paired = (samples) => Object.fromEntries(Object.entries(samples).map(([name, html]) => [name, [html, PAIRED]]));

testConversions(
  paired({
    'sphinx-design': `<div class="sd-tab-set"><input checked id="a" type="radio"><label class="sd-tab-label" for="a">npm</label><div class="sd-tab-content"><p>One</p></div><input id="b" type="radio"><label class="sd-tab-label" for="b">Yarn</label><div class="sd-tab-content"><p>Two</p></div></div>`,
    'sphinx-inline-tabs': `<div class="tab-set"><input class="tab-input" id="a" type="radio"><label class="tab-label" for="a">npm</label><div class="tab-content">One</div><input class="tab-input" id="b" type="radio"><label class="tab-label" for="b">Yarn</label><div class="tab-content">Two</div></div>`,
    'sphinx-tabs': `<div class="sphinx-tabs"><div role="tablist"><button aria-controls="p0" class="sphinx-tabs-tab" role="tab">npm</button><button aria-controls="p1" class="sphinx-tabs-tab" role="tab">Yarn</button></div><div class="sphinx-tabs-panel" id="p0" role="tabpanel">One</div><div class="sphinx-tabs-panel" hidden="true" id="p1" role="tabpanel">Two</div></div>`,
    'MkDocs, old style': `<div class="tabbed-set"><input id="a" type="radio"><label for="a">npm</label><div class="tabbed-content">One</div><input id="b" type="radio"><label for="b">Yarn</label><div class="tabbed-content">Two</div></div>`,
    'Bootstrap without roles': `<ul class="nav nav-tabs"><li class="active"><a data-toggle="tab" href="#a">npm</a></li><li><a data-toggle="tab" href="#b">Yarn</a></li></ul><div class="tab-content"><div id="a" class="tab-pane active">One</div><div id="b" class="tab-pane" ${HIDE}>Two</div></div>`,
    'labels in another order than their panels': `<div role="tablist"><button role="tab" data-bs-target="#b">Yarn</button><button role="tab" data-bs-target="#a">npm</button></div><div id="a">One</div><div id="b" hidden>Two</div>`,
    'Headless UI, with deep wrappers': `<div><div><div><div role="tablist"><button role="tab"><div>npm</div></button><button role="tab"><svg><title>logo</title></svg>Yarn</button></div></div></div><div><div role="tabpanel">One</div><div role="tabpanel" hidden>Two</div></div></div>`,
    'a tablist whose panels have no role': `<div><div role="tablist"><button role="tab">npm</button><button role="tab">Yarn</button></div><div><div>One</div><div class="hidden">Two</div></div></div>`,
    'hand-written buttons': `<div class="tab"><button onclick="show('a')">npm</button><button onclick="show('b')">Yarn</button></div><div id="a" class="tabcontent">One</div><div id="b" class="tabcontent" ${HIDE}>Two</div>`,
    'titles on the panels': `<div class="tabs"><div class="tab-pane" data-title="npm">One</div><div class="tab-pane" data-title="Yarn" hidden>Two</div></div>`,
    Webflow: `<div class="w-tabs"><div class="w-tab-menu"><a data-w-tab="1" class="w-tab-link"><div>npm</div></a><a data-w-tab="2" class="w-tab-link"><div>Yarn</div></a></div><div class="w-tab-content"><div data-w-tab="1" class="w-tab-pane">One</div><div data-w-tab="2" class="w-tab-pane">Two</div></div></div>`,
    'jQuery UI': `<div id="tabs" class="ui-tabs"><ul class="ui-tabs-nav"><li><a href="#a">npm</a></li><li><a href="#b">Yarn</a></li></ul><div id="a" class="ui-tabs-panel">One</div><div id="b" class="ui-tabs-panel" ${HIDE}>Two</div></div>`,
    'Microsoft Learn': `<div class="tabGroup"><ul role="tablist"><li role="presentation"><a href="#a" role="tab" aria-controls="a">npm</a></li><li role="presentation"><a href="#b" role="tab" aria-controls="b">Yarn</a></li></ul><section id="a" role="tabpanel">One</section><section id="b" role="tabpanel" aria-hidden="true" hidden>Two</section></div>`,
    'custom elements without roles': `<sl-tab-group><sl-tab panel="a">npm</sl-tab><sl-tab panel="b">Yarn</sl-tab><sl-tab-panel name="a">One</sl-tab-panel><sl-tab-panel name="b" hidden>Two</sl-tab-panel></sl-tab-group>`,
    'custom elements with labels': `<x-tabs><x-tab label="npm">One</x-tab><x-tab label="Yarn" hidden>Two</x-tab></x-tabs>`,
    'custom elements': `<x-tab-group><x-tab role="tab">npm</x-tab><x-tab role="tab">Yarn</x-tab><x-panel role="tabpanel">One</x-panel><x-panel role="tabpanel" hidden>Two</x-panel></x-tab-group>`,
  }),
);

const group = (labels, panels) =>
  `<div><ul role="tablist">${labels.map((label) => `<li role="tab">${label}`).join('')}</ul>${panels.map((panel) => `<div role="tabpanel" hidden>${panel}</div>`).join('')}</div>`;
const withIds = (one, two) =>
  `<div><ul class="nav-tabs"><li><a href="#a">npm</a><li><a href="#b">Yarn</a></ul><div class="tab-pane" id="a">${one}</div><div class="tab-pane" id="b">${two}</div></div>`;

testConversions({
  'nested groups': [
    group(['A', 'B'], [group(['npm', 'Yarn'], ['One', 'Two']), 'Three']),
    `**A**\n\n${PAIRED}\n\n**B**\n\nThree`,
  ],
  'more labels than panels stay unpaired': [group(['A', 'B', 'C'], ['One', 'Two']), '- A\n- B\n- C\n\nOne\n\nTwo'],
  'more panels than labels stay unpaired': [
    group(['A', 'B'], ['One', 'Two', 'Three']),
    '- A\n- B\n\nOne\n\nTwo\n\nThree',
  ],
  'ids repeated in a second group': [
    withIds('One', 'Two') + withIds('Three', 'Four'),
    `${PAIRED}\n\n**npm**\n\nThree\n\n**Yarn**\n\nFour`,
  ],
  'a panel that the server left empty is marked as missing': [
    group(['A', 'B'], ['One', '']),
    '**A**\n\nOne\n\n**B**\n\n<!-- Not in the page: this tab loads on a click. -->',
  ],
  'panels that are code blocks': [
    '<div role="tablist"><b role="tab">A</b><b role="tab">B</b></div><pre role="tabpanel">one</pre><pre role="tabpanel" hidden>two</pre>',
    '**A**\n\n```\none\n```\n\n**B**\n\n```\ntwo\n```',
  ],
  'links to other pages are not labels': [
    '<ul class="tabs"><li><a href="/a">A</a><li><a href="/b">B</a></ul><div><div>One</div><div>Two</div></div>',
    '- A\n- B\n\nOne\n\nTwo',
    { links: 'none' },
  ],
});
