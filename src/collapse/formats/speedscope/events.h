/* From the events of a speedscope profile to calls.
 *
 * The format asks for events in time order that close the innermost call first. Some writers sort
 * them by time alone, or not at all, so an event here closes the latest open call of its frame. */
#ifndef COLLAPSE_FORMATS_SPEEDSCOPE_EVENTS_H
#define COLLAPSE_FORMATS_SPEEDSCOPE_EVENTS_H

#include "collapse/formats/speedscope/group.h"

/* Adds the calls of the profile at that position. */
void speedscope_read_calls(const struct group *group, uint32_t position, call_vec *calls);

#endif
