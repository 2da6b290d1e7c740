/* The "Locations" and "Mappings" of pprof's raw text, which follow the samples that use them. */
#ifndef COLLAPSE_FORMATS_GO_RAW_LOCATIONS_H
#define COLLAPSE_FORMATS_GO_RAW_LOCATIONS_H

#include "collapse/reading.h"

/* Zeroed but for `reading`, it is empty. Running out of memory is a fault in the profile. */
struct raw_locations {
    struct reading *reading;
    VEC(struct raw_line) lines; /* A location has one for each inlined call, the innermost first. */
    struct intern location_ids;
    id_vec first_lines; /* For each id in that table. */
    struct intern mapping_ids;
    id_vec mapping_files;
};

void raw_locations_free(struct raw_locations *locations);

/* These take a trimmed line of their section, and say whether it was sound. */
bool raw_read_location(struct raw_locations *locations, struct span text);
bool raw_read_mapping(struct raw_locations *locations, struct span text);

/* Pushes a location's frames, leaf first. False if there is no such location. */
bool raw_push_location(struct raw_locations *locations, uint64_t id);

#endif
