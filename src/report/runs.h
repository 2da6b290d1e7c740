/* The table of functions by runs. */
#ifndef REPORT_RUNS_H
#define REPORT_RUNS_H

#include "report/names.h"
#include "util/groups.h"

#include <rekindle/runs.h>

struct run_size {
    double whole;
    double samples;
};

/* One spelling's weight in one run. */
struct cell {
    uint32_t run;
    uint32_t spelling;
    uint32_t family;
    uint32_t row;
    double own;
    double total;
};

struct rk_runs {
    struct names names;
    VEC(struct run_size) sizes;
    VEC(struct cell) cells; /* In the order of their runs. */
    id_vec row_names;
    struct groups cells_of_rows;
};

/* Adds a cell to the last run. */
rk_status runs_add_cell(rk_runs *runs, struct span name, double own, double total, rk_error *error);

#endif
