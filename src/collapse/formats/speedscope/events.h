/* From the events of a speedscope profile, in any order, to calls. */
#ifndef COLLAPSE_FORMATS_SPEEDSCOPE_EVENTS_H
#define COLLAPSE_FORMATS_SPEEDSCOPE_EVENTS_H

#include "collapse/formats/speedscope/group.h"

/* Adds the calls of the profile at that position. */
void speedscope_read_calls(const struct group *group, uint32_t position, call_vec *calls);

#endif
