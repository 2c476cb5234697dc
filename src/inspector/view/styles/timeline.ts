/** The timeline's ruler, lanes and bars. */
export const timeline = `
.timeline { --names: 170px; --gutter: 12px; user-select: none; }
.timeline h2 { flex: none; }
.timeline header input { flex: 1; height: 4px; margin: 0 6px; padding: 0; border: 0; appearance: none; background: var(--line); }
.timeline header input::-webkit-slider-thumb { appearance: none; width: 13px; height: 13px; border-radius: 50%; background: var(--accent); }
.timeline header input::-moz-range-thumb { border: 0; background: var(--accent); }
.length { flex: none; min-width: 34px; text-align: center; }
.ruler-row, .lanes { overflow: hidden; scrollbar-gutter: stable; }
.ruler-row, .lane { display: grid; grid-template-columns: var(--names) 1fr var(--gutter); align-items: center; }
.ruler-row { flex: none; border-bottom: 1px solid var(--line); }
.ruler-row label { display: flex; align-items: center; gap: 6px; padding-left: 10px; font-size: 11px; color: var(--muted); }
.ruler-row input { width: 12px; height: 12px; margin: 0; accent-color: var(--accent); }
.ruler, .track-frame { position: relative; cursor: col-resize; touch-action: pan-y; }
.ruler { height: 28px; }
.tick { position: absolute; top: 2px; bottom: 0; padding-left: 4px; border-left: 1px solid var(--line); font-size: 10px; color: var(--muted); white-space: nowrap; }
.pin { position: absolute; bottom: 2px; width: 10px; height: 10px; margin-left: -5px; padding: 0; border: 0; border-radius: 2px; rotate: 45deg; background: var(--accent); }
.pin:hover { scale: 1.3; }
.lanes { isolation: isolate; flex: 1; overflow-y: auto; }
.lane { position: absolute; left: 0; right: 0; height: 20px; }
.lane:hover { background: var(--canvas); }
.lane.selected { background: var(--wash); }
.lane-name { display: flex; align-items: center; gap: 5px; padding-right: 6px; font-size: 11.5px; cursor: pointer; }
.lane-name .icon { width: 11px; height: 11px; }
.track { height: 20px; }
.bar { position: absolute; top: 2px; height: 16px; display: flex; align-items: center; gap: 2px; overflow: hidden; border: 1px var(--outline) var(--tone); border-radius: 4px; font-size: 10px; font-weight: 560; white-space: nowrap; background: color-mix(in srgb, var(--tone) 24%, var(--panel)); }
.bar .icon { width: 10px; height: 10px; margin-left: 3px; }
.bar[data-look=running] { top: 6px; height: 8px; border: 0; border-radius: 2px; background: color-mix(in srgb, var(--tone) 62%, var(--panel)); }
.bar[data-look=suspended] { background: repeating-linear-gradient(135deg, color-mix(in srgb, var(--tone) 20%, var(--panel)) 0 3px, var(--panel) 3px 7px); }
.mark { position: absolute; z-index: 1; top: 4px; display: grid; place-content: center; width: 12px; height: 12px; margin-left: -6px; border: 1px solid var(--tone); border-radius: 50%; background: var(--panel); }
.mark .icon { width: 8px; height: 8px; stroke-width: 2.6; }
.overlay { position: absolute; inset: 0 var(--gutter) 0 var(--names); pointer-events: none; }
.overlay i { position: absolute; top: 0; bottom: 0; }
.band { z-index: -1; background: color-mix(in srgb, var(--amber) 11%, transparent); }
.cursor { border-left: 1px solid var(--edge); }
.in-past .cursor { margin-left: -1px; border-left: 2px solid var(--accent); }
`;
