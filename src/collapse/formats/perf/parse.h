/* One worker's parser of `perf script` text. */
#ifndef COLLAPSE_FORMATS_PERF_PARSE_H
#define COLLAPSE_FORMATS_PERF_PARSE_H

#include "collapse/formats/perf/events.h"
#include "collapse/formats/perf/frames.h"

struct perf_style {
    struct perf_naming naming;
    bool shows_pid;
    bool shows_tid;
    const char *const *reader_options; /* For every "skip-after=NAME" among them. */
    bool skips_callers;                /* There is one. */
};

/* A record's tag is its event, as a string of the worker's, with this bit if it has no period. */
#define TAG_UNWEIGHED 0x80000000U

/* A zeroed parser is ready for use. */
struct perf_parser {
    struct parsed parsed;
    VEC(struct perf_origin) origins; /* For each record. Their names point into the block. */
    struct frame_cache caches[2];    /* For other processes, and for Java. */
    struct buffer name;

    const struct perf_style *style;
    uint64_t line;
    bool is_in_sample;
    struct perf_header header;
    struct frame_cache *cache;
    size_t first_frame;
    bool ends_in_marker;
    uint64_t frame_line; /* Of the last frame, which one source line may follow. */
};

void perf_parser_free(struct perf_parser *parser);

/* Replaces the parser's records with those of a block. Returns the number of lines. */
uint64_t perf_parse_block(struct perf_parser *parser, const struct perf_style *style,
                          struct span block);

/* How many leading bytes of some whole lines are whole samples. */
size_t perf_whole_samples(struct span lines);

#endif
