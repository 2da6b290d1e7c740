#include "report/alignment.h"

#include <math.h>

/* Smaller functions come and go by the chance of sampling, so a new name among them is no sign that
 * anything has moved. */
#define LEAST_MOVED_SHARE 0.005

/* Families that would need a larger table than this are paired by their names alone. */
#define MOST_CELLS (UINT64_C(1) << 22)

int members_by_position(const void *first, const void *second)
{
    const struct member *a = first;
    const struct member *b = second;
    return a->position != b->position ? COMPARE(a->position, b->position)
                                      : COMPARE(a->name, b->name);
}

/* Returns whether the names that are left over suggest a move. */
static bool pair_equal_names(const member_vec *earlier, const member_vec *later)
{
    bool has_pairs = false;
    bool has_large_newcomer = false;
    size_t at = 0;
    for (size_t i = 0; i < later->count; i++) {
        struct member *member = &later->at[i];
        while (at < earlier->count && members_by_position(&earlier->at[at], member) < 0)
            at++;
        bool is_known = at < earlier->count && earlier->at[at].name == member->name;
        member->row = is_known ? earlier->at[at].row : NO_ROW;
        has_pairs |= is_known;
        has_large_newcomer |= !is_known && member->share >= LEAST_MOVED_SHARE;
    }
    return has_large_newcomer || !has_pairs;
}

/* Heavy functions are paired first. An unchanged name counts even if its weight has changed, since
 * that is the very change that is being looked for. */
static double pair_score(struct member a, struct member b)
{
    return sqrt(fmin(a.share, b.share)) + (a.name == b.name ? sqrt(fmax(a.share, b.share)) / 2 : 0);
}

bool align_members(const member_vec *earlier, const member_vec *later)
{
    size_t width = later->count + 1;
    uint64_t cells = (uint64_t)(earlier->count + 1) * width;
    if (!pair_equal_names(earlier, later) || !earlier->count || cells > MOST_CELLS)
        return true;

    /* Each cell has the best score for the first i of one list and the first j of the other. */
    double *best = array_new((size_t)cells, sizeof *best);
    if (!best)
        return false;
    for (size_t i = 1; i <= earlier->count; i++) {
        double *row = &best[i * width];
        const double *above = row - width;
        for (size_t j = 1; j < width; j++)
            row[j] = fmax(above[j - 1] + pair_score(earlier->at[i - 1], later->at[j - 1]),
                          fmax(above[j], row[j - 1]));
    }
    for (size_t i = earlier->count, j = later->count; j;) {
        if (best[i * width + j] == best[i * width + j - 1])
            later->at[--j].row = NO_ROW;
        else if (best[i * width + j] == best[(i - 1) * width + j])
            i--;
        else
            later->at[--j].row = earlier->at[--i].row;
    }
    free(best);
    return true;
}
