#include "collapse/reader.h"

static enum bid bid_perf_data(const struct head *head)
{
    return span_starts(head->bytes, "PERFILE2") || span_starts(head->bytes, "2ELIFREP")
               ? BID_CERTAIN
               : BID_NONE;
}

static rk_status read_perf_data(struct reading *reading)
{
    return fail_with(reading->error, RK_ERROR_DATA,
                     "this is perf's binary data; run: perf script -i FILE | rekindle");
}

const struct reader perf_data_reader = {
    .name = "perf-data",
    .summary = "perf record's own perf.data",
    .bid = bid_perf_data,
    .read = read_perf_data,
};
