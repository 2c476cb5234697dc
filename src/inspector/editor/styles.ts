/** The editor's additions to the view's styles. */
export const styles = `
.editing { position: relative; }
.editing header button { padding: 0 5px; }
.editing header { gap: 4px; }
.crumb + .crumb::before { content: '›'; color: var(--muted); }
.description { display: block; padding: 0 9px; line-height: 17px; }
.card[aria-invalid=true] { outline: 2px solid var(--red) !important; }
.card[aria-label^='add a node,'] { outline-style: dashed !important; background: none !important; }
.card[data-drop=inside] { box-shadow: 0 0 0 4px var(--green); }
.card[data-drop=before] { box-shadow: 0 -5px var(--green); }
.card[data-drop=after] { box-shadow: 0 5px var(--green); }
.problems { flex: none; max-height: 30%; overflow-y: auto; }
.problems .row small, .palette b { flex: none; }
.palette { position: absolute; z-index: 4; left: 50%; top: 80px; translate: -50%; display: flex; flex-direction: column; width: min(460px, 90%); max-height: 60%; padding: 6px; border: 1px solid var(--edge); border-radius: 9px; background: var(--raised); box-shadow: 0 8px 30px #0004; }
.palette input { flex: none; }
.palette .scroll { flex: 0 1 auto; }
.palette .row { cursor: pointer; }
.palette [aria-selected=true] { background: var(--wash); }
.field { display: grid; grid-template-columns: 88px 1fr; align-items: center; gap: 2px 6px; margin: 5px 12px; }
.field input { height: 26px; font: 11px var(--mono); }
.field input:is(:invalid, [aria-invalid=true]) { border-color: var(--red); }
.field p { grid-column: 2; font-size: 11px; color: var(--red); overflow-wrap: anywhere; }
.key-row { display: flex; align-items: center; gap: 4px; margin: 5px 12px; }
.key-row .field { flex: 1; grid-template-columns: 1fr; margin: 0; }
.key-row .field span { display: none; }
`;
