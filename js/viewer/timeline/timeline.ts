import { html, nothing, render, type TemplateResult } from "lit";
import { clamp } from "../state/viewport.js";
import { CanvasComponent } from "../ui/canvas-component.js";
import { define } from "../ui/component.js";
import { formatTime } from "../ui/format.js";
import { emptyNotice } from "../ui/notices.js";
import type { Surface } from "../ui/surface.js";
import { Frame } from "./frame.js";
import { renderHeaders } from "./headers.js";
import { HeldKeys } from "./held-keys.js";
import { hitTest } from "./hit-test.js";
import { type Layout, layOut } from "./layout.js";
import { paintBackdrop } from "./paint-backdrop.js";
import { paintCounters } from "./paint-counters.js";
import { paintOverlays } from "./paint-overlays.js";
import { paintPath } from "./paint-path.js";
import { PointerInput } from "./pointer.js";
import type { Scene } from "./scene.js";
import { anchorOf, scrollTopAt, scrollTopShowing } from "./scrolling.js";
import { SlicePainter } from "./slice-painter.js";
import { ticksFor } from "./ticks.js";
import { timelineStyles } from "./timeline-styles.js";
import { ViewCache } from "./view-cache.js";

/** Browsers cap an element's height. Taller content scrolls by more than a pixel per pixel. */
const MAX_SCROLL_PIXELS = 8_000_000;
/** Pinned tracks may take this share of the height, or more if they leave this much. */
const PINNED_SHARE = 0.5;
const LEAST_UNPINNED_PIXELS = 150;
/** The ring is for those who come by Tab, not for each profile that opens. */
const QUIET_FOCUS = { preventScroll: true, focusVisible: false };

/** The tracks: a canvas and a column of names that stay put, inside a scroller that only supplies the position. */
export class Timeline extends CanvasComponent {
  static override sheets = [timelineStyles];

  readonly #slices = new SlicePainter();
  #cache: ViewCache | undefined;
  #pointer: PointerInput | undefined;
  #heldKeys: HeldKeys | undefined;
  #scene: Scene | undefined;
  #layout: (Layout & { forHeight: number }) | undefined;
  #hover: { x: number; y: number } | null = null;
  #paints = 0;
  #scrollTop = 0;
  #scrollRange = 0;
  /** What the column of names was last rendered for. */
  #headersKey = "";

  /** Says whether the key is one that moves the view while it is held. */
  holdKey(event: KeyboardEvent): boolean {
    return this.#heldKeys?.press(event) ?? false;
  }

  override focus(): void {
    this.querySelector("canvas")?.focus(QUIET_FOCUS);
  }

  protected override render(): TemplateResult {
    this.#headersKey = "";
    return html`<div class="scroller" tabindex="-1" @scroll=${() => this.#scrolled()}>
        <div class="stage">
          <div class="gutter" role="group" aria-label="Tracks">
            <div class="time-base"></div>
            <div class="headers"></div>
          </div>
          <div class="plot" data-mode=${this.workspace.dragMode}>
            <canvas
              tabindex="0"
              role="application"
              aria-label="Timeline. W and S zoom, A and D pan, the arrow keys select events, and ? lists all keys."
            ></canvas>
            ${this.renderTooltip()}
          </div>
        </div>
        <div class="spacer"></div>
      </div>
      ${this.#renderNothingToShow()}`;
  }

  protected override attach(surface: Surface, signal: AbortSignal): void {
    const { workspace } = this;
    this.#cache = new ViewCache(workspace, () => surface.invalidate());
    this.#pointer = new PointerInput(
      {
        workspace,
        surface,
        scene: () => this.#scene,
        scrollBy: (pixels) => this.#scrollTo(this.#scrollTop + pixels),
        hover: (point) => {
          this.#hover = point;
          this.#showHover();
        },
      },
      signal,
    );
    this.#heldKeys = new HeldKeys(workspace.viewport, () => this.#zoomAnchor(), signal);
    this.followViewport(surface, signal);
    this.#layout = undefined;
    workspace.tracks.scroll.moveTo(workspace.tracks.scroll.anchor);
    signal.addEventListener(
      "abort",
      workspace.tracks.subscribe(() => (this.#layout = undefined)),
    );
  }

  protected override paint(surface: Surface): void {
    const { workspace, theme } = this;
    const cache = this.#cache;
    if (!cache) return;
    const frame = this.#placeFrame(surface);
    workspace.tracks.scroll.report(anchorOf(frame, workspace.selection));
    const complete = cache.refresh(frame);
    const ticks = ticksFor(frame.startMs, frame.endMs, frame.width);
    const sweep = this.#pointer?.sweep ?? null;
    const scene = { surface, frame, ticks, cache, theme, workspace, sweep };
    this.#scene = scene;
    paintBackdrop(scene);
    // Each part is slow the first time that it runs, so they come in over three frames.
    const paints = ++this.#paints;
    if (paints >= 2) this.#renderGutter(scene);
    if (paints < 3) return surface.invalidate();
    this.#slices.paint(scene);
    paintCounters(scene);
    paintPath(scene);
    paintOverlays(scene);
    if (surface.canvas.ariaBusy !== String(!complete)) surface.canvas.ariaBusy = String(!complete);
    this.#showHover();
    if (cache.started) workspace.afterFirstDraw();
  }

  #renderGutter({ frame, ticks }: Scene): void {
    const timeBase = ticks.baseMs === 0 ? "" : `${formatTime(ticks.baseMs, ticks.stepMs)} +`;
    render(timeBase, this.#part("time-base"));
    const headersKey = `${frame.scrollTop} ${frame.height}`;
    if (headersKey === this.#headersKey) return;
    this.#headersKey = headersKey;
    const root = this.getRootNode() as ShadowRoot;
    const focused = root.activeElement;
    render(renderHeaders(this.workspace, frame), this.#part("headers"));
    // A header that is pinned or scrolled away takes the focus with it, and the keys would go dead.
    if (focused && focused !== root.activeElement) this.focus();
  }

  #part(name: string): HTMLElement {
    return this.getElementsByClassName(name)[0] as HTMLElement;
  }

  #renderNothingToShow(): TemplateResult | typeof nothing {
    const { trace, tracks } = this.workspace;
    const shows = tracks.hosts.some(({ processes }) =>
      processes.some((group) => group.tracks.some((track) => tracks.matchesFilter(track))),
    );
    if (shows || tracks.pinned.size > 0) return nothing;
    const causes = trace.info.notes.map((note) => note.message).join("\n\n");
    const notice = !tracks.isFiltered
      ? emptyNotice(
          "This profile has no events to draw",
          causes || "Record again while the job is at work.",
        )
      : emptyNotice(
          "No track matches the filter",
          "The filter looks at the names of hosts, devices and tracks.",
        );
    return html`<div class="nothing">${notice}</div>`;
  }

  #placeFrame({ width, height }: Surface): Frame {
    const { workspace } = this;
    if (this.#layout?.forHeight !== height) {
      const pinnedRoom = Math.max(height * PINNED_SHARE, height - LEAST_UNPINNED_PIXELS);
      this.#layout = { ...layOut(workspace.tracks, pinnedRoom), forHeight: height };
    }
    const layout = this.#layout;
    const frame = new Frame(workspace, layout, this.#scrollTop, width, height);
    const room = height - frame.scrollOrigin;
    const scrollRange = Math.max(0, layout.scrolled.height - room);
    if (scrollRange !== this.#scrollRange) {
      this.#scrollRange = scrollRange;
      this.#part("spacer").style.height = `${Math.min(scrollRange, MAX_SCROLL_PIXELS)}px`;
      this.#scrollTo(this.#scrollTop);
    }
    this.#scrollAsAsked(layout, room);
    return this.#scrollTop === frame.scrollTop
      ? frame
      : new Frame(workspace, layout, this.#scrollTop, width, height);
  }

  #scrollAsAsked(layout: Layout, room: number): void {
    const { scroll } = this.workspace.tracks;
    if (!scroll.isPending && !scroll.wantedRow) return;
    // A drawer that has just opened has made the canvas shorter than its observer has yet reported.
    if (Math.abs(this.#part("stage").clientHeight - (this.surface?.height ?? 0)) > 1) return;
    if (scroll.isPending) this.#scrollTo(scrollTopAt(layout, scroll.anchor, room));
    if (scroll.wantedRow)
      this.#scrollTo(scrollTopShowing(layout, scroll.wantedRow, this.#scrollTop, room));
    scroll.isPending = false;
    scroll.wantedRow = null;
  }

  get #scrollScale(): number {
    return Math.max(1, this.#scrollRange / MAX_SCROLL_PIXELS);
  }

  #scrollTo(top: number): void {
    this.#scrollTop = Math.round(clamp(top, 0, this.#scrollRange));
    this.#part("scroller").scrollTop = this.#scrollTop / this.#scrollScale;
    this.surface?.invalidate();
  }

  #scrolled(): void {
    // Some browsers scroll a box to its top when it is hidden.
    if (this.clientHeight === 0)
      return this.workspace.tracks.scroll.moveTo(this.workspace.tracks.scroll.anchor);

    this.#scrollTop = Math.round(
      clamp(this.#part("scroller").scrollTop * this.#scrollScale, 0, this.#scrollRange),
    );
    this.surface?.invalidate();
  }

  #showHover(): void {
    const hover = this.#hover;
    if (hover && this.#scene) this.showTip(hitTest(this.#scene, hover), hover);
    else this.showTip(null);
  }

  /** Keys zoom about the pointer, or else about the selection if it is on screen. */
  #zoomAnchor(): number {
    if (this.#hover && this.surface) return this.#hover.x / this.surface.width;
    const { selectedRange, viewport } = this.workspace;
    if (!selectedRange) return 0.5;
    const share =
      ((selectedRange.startMs + selectedRange.endMs) / 2 - viewport.startMs) / viewport.spanMs;
    return share >= 0 && share <= 1 ? share : 0.5;
  }
}

define("tracelane-timeline", Timeline);
