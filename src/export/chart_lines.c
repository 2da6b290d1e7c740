/* Lines in order: as a chart that reads back with the same calls, or just as they were read. */
#include "export/lines.h"

#define WHOLE_PATH SIZE_MAX

/* A line that is held back, in case the next step goes on with the same call. */
struct line {
    stack_id path;
    size_t depth;
    int64_t counts[LIMIT_SAMPLE_TYPES];
};

static const int64_t NO_WEIGHT[LIMIT_SAMPLE_TYPES];

/* A reader takes a line to go on with all the frames that it shares with the last, unless it
 * repeats the whole stack. Where fewer go on, lines of no weight return to the caller first. */
static void write_returns(struct lines *lines, const struct line *last, stack_id path, size_t depth,
                          size_t continues)
{
    const struct paths *paths = &lines->paths;
    size_t shared = stacks_shared_names(paths->table, &paths->profile->symbols, last->path, path);
    if (continues >= shared - (path == last->path))
        return;
    if (continues || last->depth > 1)
        lines_write_path(lines, path, MAX(continues, 1), NO_WEIGHT);
    /* A root has no caller to return to, so it is repeated. */
    if (!continues && depth > 1)
        lines_write_path(lines, path, 1, NO_WEIGHT);
}

static void add_step(struct lines *lines, struct line *line, size_t index, size_t continues)
{
    stack_id path = paths_of_sample(&lines->paths, lines->paths.profile->steps.at[index].sample);
    size_t depth = path == line->path ? line->depth : stacks_depth(lines->paths.table, path);
    if (path != line->path || continues < depth) {
        if (line->path) {
            lines_write_path(lines, line->path, WHOLE_PATH, line->counts);
            write_returns(lines, line, path, depth, continues);
        }
        line->path = path;
        line->depth = depth;
        memset(line->counts, 0, lines->column_count * sizeof *line->counts);
    }
    for (size_t i = 0; i < lines->column_count; i++)
        line->counts[i] += value_at(&lines->columns[i]->step_values, index);
}

void write_chart_lines(struct lines *lines)
{
    const rk_profile *profile = lines->paths.profile;
    uint32_t *order = profile_steps_by_lane(profile);
    struct line line = {0};
    lines->failed |= !order;
    for (size_t i = 0; order && i < profile->steps.count && !lines->has_stopped; i++)
        add_step(lines, &line, order[i], profile->steps.at[order[i]].continues);
    if (line.path)
        lines_write_path(lines, line.path, WHOLE_PATH, line.counts);
    free(order);
}

void write_lines_as_read(struct lines *lines)
{
    const rk_profile *profile = lines->paths.profile;
    size_t count = profile->is_chart ? profile->steps.count : profile->samples.count;
    int64_t counts[LIMIT_SAMPLE_TYPES];
    for (size_t index = 0; index < count; index++) {
        for (size_t i = 0; i < lines->column_count; i++) {
            const struct column *column = lines->columns[i];
            counts[i] = value_at(profile->is_chart ? &column->step_values : &column->values, index);
        }
        sample_id sample = profile->is_chart ? profile->steps.at[index].sample : (sample_id)index;
        lines_write_path(lines, paths_of_sample(&lines->paths, sample), WHOLE_PATH, counts);
    }
}
