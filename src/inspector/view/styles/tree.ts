/** The tree's cards, edges and legend. */
export const tree = `
.frame { flex: 1; position: relative; overflow: clip; min-height: 0; cursor: grab; user-select: none; background: radial-gradient(var(--line) 1px, transparent 1.3px) 0 0 / 18px 18px var(--canvas); }
.node-search { display: flex; align-items: center; gap: 5px; }
.node-search input { width: 120px; height: 26px; background: var(--canvas); }
.plane { position: absolute; transform-origin: 0 0; }
.edges { position: absolute; width: 1px; height: 1px; overflow: visible; fill: none; stroke: var(--edge); stroke-width: 1.25; }
.edges [data-look] { stroke: var(--tone); stroke-width: 2; }
.edges [data-look=suspended] { stroke-dasharray: 2 3; }

.card { position: absolute; border-radius: 7px; cursor: pointer; }
.card, .legend .state-label { border: 2px var(--outline) var(--tone); background: color-mix(in srgb, var(--tone) 11%, var(--raised)); }
:is(.card, .legend .state-label):is([data-look=none], [data-look=success], [data-look=failure], [data-look=stopped]) {
  border-color: transparent; background: var(--raised) padding-box; outline: 1px solid var(--edge); outline-offset: -2px;
}
:is(.card, .legend .state-label)[data-look=failure] { outline-color: var(--red); }
.card.mounted { border-radius: 14px; }
.card.folded { box-shadow: 3px 3px 0 -1px var(--raised), 3px 3px 0 0 var(--edge); }
.card[aria-selected=true] { box-shadow: 0 0 0 2px var(--canvas), 0 0 0 4px var(--accent); }
.card-title { display: flex; align-items: center; gap: 5px; height: 24px; padding: 0 9px 0 5px; }
.card-title .icon { color: var(--tone); }
.card-title b { font-weight: 620; }
.card-title small { flex: 1 1 0; font-size: 10px; text-align: right; }
.card.unnamed b, .lane.unnamed b { font-weight: 420; }
.card[data-look=none] b, .lane.unnamed b { color: var(--muted); }
.guard { display: flex; align-items: center; justify-content: space-between; gap: 6px; height: 20px; padding: 0 9px 3px 7px; }
.guard code { font-size: 10.5px; }
.reading { flex: none; max-width: 45%; padding: 0 5px; border-radius: 8px; color: var(--muted); background: color-mix(in srgb, var(--muted) 16%, transparent); }
.reading.truthy { color: var(--panel); background: var(--green); }
.reading.unwatched { opacity: .6; font-style: italic; }
.fold { position: absolute; z-index: 1; left: calc(100% - 6px); top: calc(50% - 7px); min-width: 14px; height: 14px; padding: 0 2px; border: 1px solid var(--edge); border-radius: 7px; font-size: 9px; line-height: 12px; text-align: center; color: var(--muted); background: var(--raised); opacity: 0; }
.card:is(:hover, .folded, [aria-selected=true]) .fold { opacity: 1; }
.breakpoint { position: absolute; left: -7px; top: -7px; width: 12px; height: 12px; border: 2px solid var(--canvas); border-radius: 50%; background: var(--red); }

.legend { flex: none; display: flex; flex-wrap: wrap; justify-content: center; gap: 3px 5px; padding: 5px 6px; font-size: 10.5px; color: var(--muted); background: var(--canvas); }
.legend .state-label { padding: 0 5px 0 3px; border-radius: 6px; }
.legend .icon { width: 11px; height: 11px; }
.legend .state-label { border-width: 1.5px; }
@container (width < 880px) {
  .legend { gap: 2px; padding: 4px 0; font-size: 9.5px; }
  .legend .state-label { gap: 1px; padding: 1px 3px 1px 1px; }
  .legend .icon { width: 9px; height: 9px; }
}
`;
