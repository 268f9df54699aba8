// Each game supplies this module: see `Program::adapter` in src/program.rs.

declare function createAdapter(setup: unknown): (words: Int32Array, text: string) => unknown;
export = createAdapter;
