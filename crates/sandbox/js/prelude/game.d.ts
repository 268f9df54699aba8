// This module is written by src/program.rs, from what the game supplies.

/** The strings that a bot may return. If there are none, it returns an object. */
export const choices: string[];
/** The game's own globals, by name. */
export const libraries: Record<string, () => unknown>;
/** Those that the global object inherits. */
export const inheritedLibraries: Record<string, () => unknown>;
