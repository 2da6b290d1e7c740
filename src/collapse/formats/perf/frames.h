/* From a line of a perf call chain to locations. A profile repeats few distinct lines very often,
 * so each is parsed once and then recognised by its bytes. */
#ifndef COLLAPSE_FORMATS_PERF_FRAMES_H
#define COLLAPSE_FORMATS_PERF_FRAMES_H

#include "collapse/common/parsed.h"
#include "collapse/formats/perf/addr2line.h"
#include "collapse/formats/perf/syntax.h"

/* The reader options that decide names. */
struct perf_naming {
    bool keeps_addresses; /* In locations. */
    bool shows_addresses; /* In the names of unknown symbols. */
    bool keeps_rust_escapes;
    bool shows_source_lines;
    struct addr2line *inliner; /* NULL unless inlined callers are to be looked up. */
};

/* What one line stands for: one location, or several if functions were inlined. */
struct line_frames {
    uint32_t first;
    uint32_t count;
    bool is_cut_marker;
};

/* A zeroed cache is empty. */
struct frame_cache {
    struct intern lines;
    VEC(struct line_frames) frames_of_line;
    id_vec locations; /* Innermost first in each line. */
    struct buffer name;
    bool is_java; /* Its process has JVM class names, with an "L" to drop. */
};

void frame_cache_free(struct frame_cache *cache);

/* Pushes the frames of a line that has been seen before. NULL if it has not. */
const struct line_frames *frame_cache_push_known(const struct frame_cache *cache, struct span line,
                                                 struct parsed *parsed);

/* Pushes the frames of a new line, which parsed as `frame`. NULL when memory runs out. */
const struct line_frames *frame_cache_push_new(struct frame_cache *cache, struct span line,
                                               const struct perf_frame *frame,
                                               const struct perf_naming *naming,
                                               struct parsed *parsed);

#endif
