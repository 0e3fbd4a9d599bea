import type { TimeRange } from "../../engine/types.js";
import type { ViewState } from "./public-types.js";

/** The same view of events that lie this much later. */
export function movedView(state: ViewState, shiftMs: number): ViewState {
  const move = <Range extends TimeRange>(range: Range): Range => ({
    ...range,
    startMs: range.startMs + shiftMs,
    endMs: range.endMs + shiftMs,
  });
  const { range, marks, selectedRange, selectedEvent: event } = state;
  return {
    ...state,
    range: range && move(range),
    marks: marks?.map(move),
    selectedRange: selectedRange && move(selectedRange),
    selectedEvent: event && { ...event, timeMs: event.timeMs + shiftMs },
  };
}
