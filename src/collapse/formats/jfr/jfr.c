#include "collapse/reader.h"

static enum bid bid_jfr(const struct head *head)
{
    return span_equal(span_head(head->bytes, 4), SPAN("FLR\0")) ? BID_CERTAIN : BID_NONE;
}

static rk_status read_jfr(struct reading *reading)
{
    return fail_with(reading->error, RK_ERROR_DATA,
                     "this is a Java Flight Recorder file; with async-profiler's converter, run: "
                     "jfrconv -o collapsed FILE out.folded");
}

const struct reader jfr_reader = {
    .name = "jfr",
    .summary = "Java Flight Recorder",
    .bid = bid_jfr,
    .read = read_jfr,
};
