/** The text of whatever was thrown. */
export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
