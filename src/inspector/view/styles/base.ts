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
main {
  flex: 1; min-height: 0; position: relative; display: grid; gap: 1px; background: var(--line);
  grid-template: 'agents tree details' minmax(0, 54fr) 'agents timeline blackboard' minmax(0, 46fr) / 190px 1fr 310px;
}
section { display: flex; flex-direction: column; min-height: 0; background: var(--panel); contain: size; }
.agents { grid-area: agents; } .tree { grid-area: tree; } .details { grid-area: details; }
.timeline { grid-area: timeline; } .blackboard { grid-area: blackboard; }
.empty.vacant { grid-area: tree / tree / timeline / timeline; display: grid; place-content: center; background: var(--canvas); }
header, [role=tablist] { flex: none; display: flex; align-items: center; gap: 6px; height: 38px; padding: 0 10px 0 12px; border-bottom: 1px solid var(--line); }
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
.pill.disconnected { --tone: var(--red); } .pill.past { --tone: var(--accent); }

button, input { font: inherit; color: inherit; border: 1px solid var(--line); border-radius: 6px; background: var(--raised); }
button { flex: none; display: inline-flex; align-items: center; gap: 5px; height: 26px; padding: 0 9px; cursor: pointer; }
button:hover:enabled { border-color: var(--edge); }
button:disabled { opacity: .45; cursor: default; }
button.square { width: 26px; padding: 0; justify-content: center; }
button[aria-pressed=true] { color: var(--accent); background: var(--wash); border-color: var(--accent); }
button.primary { color: var(--panel); background: var(--accent); border-color: transparent; }
input { height: 28px; padding: 0 8px; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }

.toolbar { height: 44px; gap: 8px; }
.drawer-button { display: none; }
.banners p { --tone: var(--amber); display: flex; align-items: center; justify-content: space-between; gap: 8px; max-height: 96px; overflow: auto; overflow-wrap: anywhere; white-space: pre-wrap; padding: 6px 12px; border-left: 3px solid var(--tone); background: color-mix(in srgb, var(--tone) 13%, transparent); }
.banners .grave { --tone: var(--red); }
footer { flex: none; display: flex; align-items: center; gap: 16px; height: 28px; padding: 0 12px; border-top: 1px solid var(--line); font-size: 11px; color: var(--muted); white-space: nowrap; font-variant-numeric: tabular-nums; }
footer span { flex: none; } footer b { color: var(--text); }
kbd { margin-left: 7px; padding: 0 4px; border: 1px solid var(--edge); border-radius: 4px; font: 10px var(--mono); }
kbd + kbd { margin-left: 5px; }

@container (width < 1200px) {
  main { grid-template-areas: 'tree details' 'timeline blackboard'; grid-template-columns: 1fr 290px; }
  .drawer-button { display: inline-flex; }
  .agents { display: none; position: absolute; grid-area: auto; inset: 0 auto 0 0; width: 250px; z-index: 5; box-shadow: 6px 0 24px #0004; }
  .agents.open { display: flex; }
  .shortcuts { display: none; }
}
@container (width < 880px) {
  main { grid-template: 'tree tree' minmax(0, 42fr) 'timeline timeline' minmax(0, 30fr) 'details blackboard' minmax(0, 28fr) / 1fr 1fr; }
  footer { gap: 12px; }
}
`;
