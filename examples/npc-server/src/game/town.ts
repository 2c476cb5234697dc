/** The side of a zone, in metres. */
export const ZONE_SIZE = 400;
/** How far a player sees. */
export const VIEW_RADIUS = 40;
/** How close a player must be for an NPC to greet them. */
export const NEAR_RADIUS = 6;
