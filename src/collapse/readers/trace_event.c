#include "collapse/reader.h"

static enum bid bid(const struct head *head)
{
    (void)head;
    return BID_NONE;
}

static rk_status read_unwritten(struct reading *reading)
{
    return fail_with(reading->error, RK_ERROR_DATA, "this format is not read yet");
}

const struct reader trace_event_reader = {"trace_event", "not read yet", bid, read_unwritten};
