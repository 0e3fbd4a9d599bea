export type * from "./analysis-types.js";
export type * from "./api.js";
export type * from "./owner-types.js";
export type * from "./sql-types.js";
export type * from "./table-types.js";
export type * from "./types.js";
export { TracelaneError, type TracelaneErrorDetails } from "./errors.js";
export { open } from "./open.js";
export { diff } from "./diff.js";
