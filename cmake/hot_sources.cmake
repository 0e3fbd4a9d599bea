# The files with per-event loops. In Wasm they alone are built for speed, and the rest for size.
# So are their functions that are marked cold.
set(hot_sources
    base/json_value base/json_writer base/numbers base/ordering base/text base/wire
    import/host_draft import/message_stream
    import/json/event_router import/json/fast_parser import/json/json_event
    import/json/json_importer import/json/json_time import/json/layout_trie
    import/snapshot/device_history import/snapshot/entry_writer import/snapshot/pickle_reader
    import/snapshot/pickle_values import/snapshot/snapshot_view model/memory/memory_chart
    import/timeline_builder import/nsight/export_tables import/rocprof/json_walker
    import/perfetto/perfetto_importer import/perfetto/track_events import/perfetto/track_layout
    import/xspace/event_reader import/xspace/stat_layouts
    store/arg_value store/counter_series store/cursors store/event_buffer store/event_types
    store/row store/row_builder store/row_chooser store/string_pool store/track_builder
    store/id_translation store/row_sampler store/timings store/type_encoder
    base/page import/image/image_pages import/image/store_image
    base/key_table model/links/flows model/steps/membership
    query/busy_shares query/distribution query/flame_graph query/percentiles query/search
    query/statistics query/viewport
    store/duration_within store/name_index analysis/tables/event_table
    sql/source/event_filter sql/source/event_scan sql/source/table_source
    tables/table_view tables/writers xprof/step_categories
    model/account/activity_lane model/account/device_account model/account/host_account
    model/account/thread_reasons model/tracks/launch_queue
    analysis/path/rank_lanes analysis/path/replay analysis/path/step_graph
    model/ops/tally_pass model/steps/step_kinds model/steps/step_windows)
list(TRANSFORM hot_sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/core/\\0.cc")
