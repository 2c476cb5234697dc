/** Colours, type, controls and the grid. */
export const base = `
:host { all: initial; display: block; height: 100%; min-height: 480px; }
* { box-sizing: border-box; min-width: 0; scrollbar-width: thin; scrollbar-color: var(--edge) transparent; }
.inspector {
  color-scheme: light dark;
  --panel: light-dark(#fff, #171a21);
  --canvas: light-dark(#f6f7fa, #0f1116);
  --raised: light-dark(#fff, #1f232c);
  --line: light-dark(#e4e7ed, #282d38);
  --edge: light-dark(#c7cdd8, #404858);
  --text: light-dark(#1a2030, #e6e9f0);
  --muted: light-dark(#616b7e, #939cae);
  --accent: light-dark(#4350dc, #8f9cff);
  --wash: color-mix(in srgb, var(--accent) 11%, transparent);
  --green: light-dark(#0b8554, #3ed598);
  --blue: light-dark(#0a78c2, #55b9ff);
  --violet: light-dark(#8549d6, #bd96ff);
  --amber: light-dark(#b55f00, #ffb347);
  --red: light-dark(#cf2f45, #ff7585);
  --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace;
  container-type: inline-size; height: 100%; min-height: inherit; display: grid; grid-template-rows: minmax(0, 1fr);
  font: 12px/1.4 Inter, system-ui, sans-serif; color: var(--text); background: var(--panel);
}
[data-look] { --tone: var(--muted); --outline: solid; }
[data-look=running], [data-look=success] { --tone: var(--green); }
[data-look=initializing] { --tone: var(--blue); --outline: dashed; }
[data-look=resuming] { --tone: var(--blue); --outline: dotted; }
[data-look=suspending] { --tone: var(--violet); --outline: dashed; }
[data-look=suspended] { --tone: var(--violet); --outline: dotted; }
[data-look=stopping] { --tone: var(--amber); --outline: dashed; }
[data-look=failure] { --tone: var(--red); }

.app { display: flex; flex-direction: column; outline: 0; overflow: hidden; }
main { flex: 1; min-height: 0; position: relative; display: flex; }
section { display: flex; flex-direction: column; min-height: 0; background: var(--panel); contain: size; outline: 0; }
.middle, .side { display: flex; flex-direction: column; min-height: 0; }
.agents { flex: 0 1 210px; } .middle { flex: 1 1 0; min-width: 300px; } .side { flex: 0 1 330px; }
.tree { flex: 0 1 58%; } .tree.editing { flex: 1; } .details { flex: 0 1 66%; } .timeline, .blackboard { flex: 1 1 0; min-height: 80px; }
.splitter { flex: 0 0 1px; position: relative; z-index: 2; background: var(--line); cursor: row-resize; touch-action: none; }
.splitter[aria-orientation=vertical] { cursor: col-resize; }
.splitter::after { content: ''; position: absolute; inset: -3px 0; }
.splitter[aria-orientation=vertical]::after { inset: 0 -3px; }
.splitter:is(:hover, :focus-visible) { outline: 1px solid var(--accent); outline-offset: 0; background: var(--accent); }
.empty.vacant { flex: 1; display: grid; place-content: center; background: var(--canvas); }
header, [role=tablist] { flex: none; display: flex; align-items: center; gap: 6px; min-height: 38px; padding: 0 10px 0 12px; border-bottom: 1px solid var(--line); }
.tree header { flex-wrap: wrap; padding-block: 5px; }
.scroll { flex: 1; overflow: hidden auto; }
.rows { position: relative; }
.spacer { flex: 1; }

h1, h2, h3, p { margin: 0; }
h1 { font-size: 14px; font-weight: 650; }
h2 { font-size: 12.5px; font-weight: 650; margin-right: 2px; }
h3 { padding: 12px 12px 5px; font-size: 10px; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; color: var(--muted); }
b { font-weight: 560; unicode-bidi: isolate; }
small { font-size: 11px; color: var(--muted); }
code { font: 11px/1.5 var(--mono); }
time { flex: none; color: var(--muted); font-variant-numeric: tabular-nums; }
h1, h2, b, small, code { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.empty { padding: 24px 20px; text-align: center; color: var(--muted); }
.icon { flex: none; width: 14px; height: 14px; fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round; }
.icon-running, .icon-next, .icon-previous { fill: currentColor; }
[data-look] > .icon { color: var(--tone); }
.state-label { flex: none; display: inline-flex; align-items: center; gap: 3px; }
.tag { flex: none; padding: 0 4px; border-radius: 4px; font-size: 10px; color: var(--muted); background: color-mix(in srgb, var(--muted) 15%, transparent); }
.pill { --tone: var(--muted); flex: none; padding: 2px 9px; border-radius: 10px; font-size: 11px; font-weight: 560; color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent); }
.pill.live { --tone: var(--green); } .pill.paused { --tone: var(--amber); }
.pill:is(.disconnected, .not-responding) { --tone: var(--red); } .pill.past { --tone: var(--accent); }

button, input, select { font: inherit; color: inherit; border: 1px solid var(--line); border-radius: 6px; background: var(--raised); }
button { flex: none; display: inline-flex; align-items: center; gap: 5px; height: 26px; padding: 0 9px; cursor: pointer; }
button:hover:enabled { border-color: var(--edge); }
button:disabled { opacity: .45; cursor: default; }
button.square { width: 26px; padding: 0; justify-content: center; }
button[aria-pressed=true] { color: var(--accent); background: var(--wash); border-color: var(--accent); }
button.primary { color: var(--panel); background: var(--accent); border-color: transparent; }
select { height: 24px; padding: 0 2px; }
input { height: 28px; padding: 0 8px; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }

.toolbar { height: 44px; gap: 8px; }
.drawer-button { display: none; }
.banners p { --tone: var(--amber); display: flex; align-items: center; justify-content: space-between; gap: 8px; max-height: 96px; overflow: auto; overflow-wrap: anywhere; white-space: pre-wrap; padding: 6px 12px; border-left: 3px solid var(--tone); background: color-mix(in srgb, var(--tone) 13%, transparent); }
.banners [data-level=error] { --tone: var(--red); } .banners [data-level=info] { --tone: var(--accent); }
footer { flex: none; display: flex; align-items: center; gap: 16px; height: 28px; padding: 0 12px; border-top: 1px solid var(--line); font-size: 11px; color: var(--muted); white-space: nowrap; font-variant-numeric: tabular-nums; }
footer span { flex: none; } footer b { color: var(--text); }
kbd { margin-left: 7px; padding: 0 4px; border: 1px solid var(--edge); border-radius: 4px; font: 10px var(--mono); }
kbd + kbd { margin-left: 5px; }

@container (width < 1200px) {
  .side { flex-basis: 300px; }
  .drawer-button { display: inline-flex; }
  .agents { display: none; position: absolute; inset: 0 auto 0 0; width: 250px; z-index: 5; box-shadow: 6px 0 24px #0004; }
  .agents.open { display: flex; }
  .agents + .splitter, .shortcuts { display: none; }
}
@container (width < 880px) {
  main { flex-direction: column; }
  .middle { flex: 1 1 0; }
  .side { flex-basis: 35%; flex-direction: row; }
  .details { flex-basis: 62%; }
  footer { gap: 12px; }
}
@container (width < 520px) {
  main, .middle, .side { display: block; }
  main { overflow-y: auto; }
  section:not(.agents) { height: 320px; border-bottom: 1px solid var(--line); }
  .tree h2 { flex: none; max-width: 100%; }
  .splitter, .toolbar time, .toolbar .icon, .timeline h2 { display: none; }
  .toolbar, footer { flex-wrap: wrap; height: auto; gap: 4px 8px; padding-block: 6px; }
  .timeline.timeline { --names: 130px; }
}
`;
