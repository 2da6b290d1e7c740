#include "collapse/unread.h"

#include "collapse/common/json_head.h"

enum { LINES_OF_HEADER = 40 };

static bool has_line(const struct head *head, const char *start)
{
    struct span rest = head->lines;
    for (size_t i = 0; i < LINES_OF_HEADER && rest.size; i++)
        if (span_starts(span_take(&rest, '\n'), start))
            return true;
    return false;
}

static bool is_callgrind(const struct head *head)
{
    return has_line(head, "# callgrind format") ||
           (has_line(head, "events: ") &&
            (has_line(head, "cmd: ") || has_line(head, "fl=") || has_line(head, "fn=")));
}

static bool is_massif(const struct head *head)
{
    return has_line(head, "time_unit: ") && has_line(head, "snapshot=");
}

static bool is_async_profiler_text(const struct head *head)
{
    return has_line(head, "--- Execution profile ---") ||
           (has_line(head, "--- ") && has_line(head, "  [ 0] "));
}

static bool is_async_profiler_page(const struct head *head)
{
    return span_starts(head->bytes, "<!DOCTYPE html>") &&
           span_contains(head->bytes, "async-profiler") &&
           span_contains(head->bytes, "<canvas id='canvas'");
}

static bool is_mojo(const struct head *head)
{
    return span_starts(head->bytes, "MOJ") && head->bytes.size > 3 &&
           (uint8_t)head->bytes.at[3] < '\t';
}

static bool is_legacy_pprof_text(const struct head *head)
{
    static const char *const starts[] = {"heap profile: ", "--- heapz ",   "--- contention",
                                         "--- mutex:",     "--- threadz ", "--- growthz "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (has_line(head, starts[i]))
            return true;
    return false;
}

/* Its header is the 64-bit words 0, 3 and 0. */
static bool is_gperftools(const struct head *head)
{
    static const char header[24] = {[8] = 3};
    return span_equal(span_head(head->bytes, sizeof header), BYTES_OF(header));
}

static bool is_jemalloc(const struct head *head)
{
    return span_starts(head->bytes, "heap_v2/");
}

static bool is_pprof_traces(const struct head *head)
{
    return has_line(head, "Type: ") && has_line(head, "-----------+-----");
}

static bool is_firefox(const struct head *head)
{
    static const char *const keys[] = {"preprocessedProfileVersion", "stackwalk", "markerSchema",
                                       "processType"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_has_key(head->bytes, 2, keys[i]))
            return json_has_key(head->bytes, 1, "meta");
    return json_has_key(head->bytes, 1, "libs") && json_has_key(head->bytes, 3, "breakpadId");
}

static bool is_heap_snapshot(const struct head *head)
{
    return json_has_key(head->bytes, 1, "snapshot") && json_has_key(head->bytes, 3, "node_fields");
}

static bool is_nettrace(const struct head *head)
{
    return span_starts(head->bytes, "Nettrace") && head->bytes.size > 8 && head->bytes.at[8] < ' ';
}

static bool is_perf_report(const struct head *head)
{
    return has_line(head, "# Overhead  ") || has_line(head, "# Children  ");
}

static bool is_gprof(const struct head *head)
{
    return has_line(head, "Flat profile:");
}

static const struct {
    bool (*matches)(const struct head *head);
    const char *description;
} UNREAD[] = {
    {is_callgrind, "a callgrind profile, which has callers and callees but no stacks; view it with "
                   "kcachegrind, or record with a sampling profiler such as perf or phpspy"},
    {is_massif, "a Massif heap profile; view it with ms_print"},
    {is_async_profiler_text, "async-profiler's text summary; record with -o jfr or -o collapsed"},
    {is_async_profiler_page,
     "a page of async-profiler's; run: jfrconv -o collapsed FILE out.folded"},
    {is_mojo, "Austin's binary form, MOJO; run: mojo2austin FILE out.txt"},
    {is_legacy_pprof_text, "pprof's old text form; fetch the profile without debug=1, or run: "
                           "go tool pprof -proto -output out.pb.gz PROGRAM FILE"},
    {is_gperftools,
     "a CPU profile of gperftools; run: go tool pprof -proto -output out.pb.gz PROGRAM FILE"},
    {is_jemalloc, "a heap profile of jemalloc; run: jeprof --collapsed PROGRAM FILE"},
    {is_pprof_traces, "the text of pprof -traces; give the profile itself, or the text of -raw"},
    {is_firefox, "a Firefox Profiler file; for samply, record with perf instead, and for Firefox, "
                 "open it in speedscope and export it"},
    {is_heap_snapshot, "a V8 heap snapshot, which has objects but no stacks; record with "
                       "node --heap-prof, or with allocation sampling"},
    {is_nettrace, "a .NET trace; run: dotnet-trace convert --format Speedscope FILE"},
    {is_perf_report, "the text of perf report; give perf.data, or the text of perf script"},
    {is_gprof, "a gprof report, which has callers and callees but no stacks; record with perf"},
};

rk_status refuse_unread_format(const struct head *head, rk_error *error)
{
    for (size_t i = 0; i < COUNT_OF(UNREAD); i++)
        if (UNREAD[i].matches(head))
            return fail_with(error, RK_ERROR_DATA, "this is %s", UNREAD[i].description);
    return RK_OK;
}
